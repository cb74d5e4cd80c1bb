@echo off
rem Open the explorer from a fresh clone. The first run installs ICN into .venv beside this script.
rem Arguments go to icn-explore, and the current folder is the repository that it shows.
setlocal
set "VENV=%~dp0.venv"
if exist "%VENV%\Scripts\icn-explore.exe" goto run

set "PYTHON="
for %%P in ("py -3" python python3) do if not defined PYTHON (
    %%~P -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1 && set "PYTHON=%%~P"
)
if not defined PYTHON (
    echo ICN needs Python 3.11 or later, and none is on PATH. Install one and try again. 1>&2
    exit /b 1
)
echo Installing ICN into "%VENV%" ^(first run only^)... 1>&2
%PYTHON% -m venv "%VENV%" || exit /b 1
"%VENV%\Scripts\python.exe" -m pip install --quiet --disable-pip-version-check --editable "%~dp0." || exit /b 1

:run
"%VENV%\Scripts\icn-explore.exe" %*
exit /b %ERRORLEVEL%
