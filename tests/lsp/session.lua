-- A person's session in Neovim: read a rule, change its code, verify it, and break another in a new file.
-- Writes what it saw as JSON.
local seen = {}

local function await(severity)
  local found
  assert(vim.wait(120000, function()
    found = vim.diagnostic.get(0, { severity = vim.diagnostic.severity[severity] })[1]
    return found ~= nil
  end, 20), "no diagnostic of the severity " .. severity)
  return { line = found.lnum + 1, message = found.message }
end

local function popup()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), "\n")
    end
  end
end

local function session()
  vim.cmd("edit billing.py")
  seen.trusted = await("INFO")
  vim.api.nvim_win_set_cursor(0, { 6, 4 })
  vim.lsp.buf.hover()
  assert(vim.wait(120000, function() return popup() ~= nil end, 20), "no hover")
  seen.hover = popup()

  vim.cmd("%s/retries=0/retries=3/")
  vim.cmd("write")
  seen.doubted = await("WARN")
  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.lsp.buf.code_action()
  seen.verified = await("INFO")

  vim.cmd("edit tax.py")
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { "import math", "RATE = float('0.19')" })
  vim.cmd("write")
  seen.violated = await("ERROR")
end

local _, failure = pcall(session)
seen.failure = failure
vim.fn.writefile({ vim.fn.json_encode(seen) }, vim.env.SEEN)
vim.cmd("qall!")
