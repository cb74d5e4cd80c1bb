"""A scripted model on 127.0.0.1, for running a real agent client with no account and no network.

    python mock_model.py SCRIPT LOG CLIENT_COMMAND...

SCRIPT is a JSON list of tool calls, made one a request; after them the model answers in text. LOG gets each
request body on a line. The port is fixed, so run it in a network namespace of its own.
"""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8123


def claude_events(call, number):
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def codex_events(call, number):
    answer = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": call | {"call_id": f"call_{number}"} if call else answer},
        {"type": "response.completed", "response": {"id": f"resp_{number}"}},
    ]


def gemini_events(call, number):
    part = {"functionCall": {"name": call["name"], "args": call["input"]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def chat_events(call, number):
    """OpenAI's chat completions, for Copilot CLI and OpenCode."""
    delta = {"role": "assistant", "content": "Done."}
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["input"])}
        calls = [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]
        delta = {"role": "assistant", "tool_calls": calls}
    chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    return [chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}, chunk | {"choices": [end]}]


STREAMS = {"/messages": claude_events, "/responses": codex_events, "/chat/": chat_events, "/models/": gemini_events}


def server_sent(event):
    return (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"


def serve(calls, log):
    requests = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            if "count_tokens" in self.path:
                self.reply("application/json", '{"input_tokens": 1}')
                return
            stream = next(stream for part, stream in STREAMS.items() if part in self.path)
            is_aside = stream is chat_events and not json.loads(body).get("tools")  # such as a title for the session
            if not is_aside:
                requests.append(json.dumps(json.loads(body)))
                log.write_text("\n".join(requests))
            events = stream(calls.pop(0) if calls and not is_aside else None, len(requests))
            self.reply("text/event-stream", "".join(map(server_sent, events)))

        def reply(self, content_type, text):
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()


if __name__ == "__main__":
    script, log, *client = sys.argv[1:]
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    serve(json.loads(Path(script).read_text()), Path(log))
    sys.exit(subprocess.run(client, stdin=subprocess.DEVNULL).returncode)
