@echo off
title rldm: close this window to stop it
if not exist "%~dp0program\python.exe" goto zipped
echo Starting rldm. It opens in your browser, which can take a minute the first time.
"%~dp0program\python.exe" -I -m rldm app %*
if errorlevel 1 pause
exit /b

:zipped
echo Unzip rldm first: right-click the zip file, and choose "Extract All".
echo Then double-click "Start rldm" in the new folder.
pause
