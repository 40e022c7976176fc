@echo off
rem The Makefile's "run" and "test" for Windows, which has no make.
setlocal
cd /d "%~dp0"
if not defined PYTHON set "PYTHON=python"

if /i "%~1"=="run" (
    set "PACKAGE=."
    set "COMMAND=neatarena watch light-seeking"
) else if /i "%~1"=="test" (
    set "PACKAGE=.[dev]"
    set "COMMAND=pytest -q -n auto"
) else (
    echo error: give run or test, as in .\make run 1>&2
    exit /b 2
)

rem A copy of pyproject.toml records what was installed, so that it is installed only once.
set "INSTALLED=.venv\%~1.toml"
"%PYTHON%" -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:]))" pyproject.toml %INSTALLED% 2>nul
if %errorlevel% neq 0 (
    "%PYTHON%" -m venv .venv
    if errorlevel 1 exit /b 1
    .venv\Scripts\python -m pip install --quiet --editable "%PACKAGE%"
    if errorlevel 1 exit /b 1
    copy /y pyproject.toml %INSTALLED% >nul
)
.venv\Scripts\%COMMAND%
