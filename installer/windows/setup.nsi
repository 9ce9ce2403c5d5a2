; The per-user setup program. program.py passes the defines, and writes add.nsh and remove.nsh.

Target amd64-unicode
SetCompressor zlib
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\${NAME}"
!define CLASSES "Software\Classes"
!define KIND "PreciseSupervision.Project"
!define WINDOW "$INSTDIR\bin\${NAME}-window.exe"

; Exit statuses, besides 0 and NSIS's own 1 and 2.
!define STILL_OPEN 3
!define BAD_FOLDER 4
!define OLD_WINDOWS 5
!define INCOMPLETE 6

Name "$(Product)"
OutFile "${OUT}"
BrandingText "$(Product) ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Precise Supervision"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!define MUI_ICON "${SCRATCH}/application.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SCRATCH}/side.bmp"
!define MUI_DIRECTORYPAGE_TEXT_TOP "$(Where)"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WhatStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!include texts.nsh

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Precise Supervision"
VIAddVersionKey /LANG=0 FileDescription "Precise Supervision setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "See the licences folder"

!macro Refuse status text
  MessageBox MB_OK|MB_ICONEXCLAMATION "${text}" /SD IDOK
  SetErrorLevel ${status}
  Abort
!macroend

; Windows will not open a library for writing while a process has it loaded.
!macro WaitUntilClosed folder
  ${DoWhile} ${FileExists} "${folder}\runtime\python312.dll"
    ClearErrors
    FileOpen $0 "${folder}\runtime\python312.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY`
      SetErrorLevel ${STILL_OPEN}
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro EditPath action
  nsExec::Exec '"$INSTDIR\runtime\python.exe" -I -B "$INSTDIR\runtime\user_path.py" ${action}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro AnnounceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${AtLeastBuild} 17763
    !insertmacro Refuse ${OLD_WINDOWS} "$(OldWindows)"
  ${EndIf}
FunctionEnd

Function CheckFolder
  StrLen $0 $INSTDIR
  IntOp $0 $0 + ${LONGEST}
  ${If} $0 > 258
    !insertmacro Refuse ${BAD_FOLDER} "$(TooLong)"
  ${EndIf}
  ClearErrors
  CreateDirectory $INSTDIR
  GetTempFileName $0 $INSTDIR
  ${If} ${Errors}
    !insertmacro Refuse ${BAD_FOLDER} "$(Unwritable)"
  ${EndIf}
  Delete $0
  SetErrorLevel 0
FunctionEnd

; Only the earlier version's own uninstaller knows which files are its own. $1 is its folder.
Function RemoveEarlier
  ${If} ${FileExists} "$1\uninstall.exe"
  ${AndIf} ${FileExists} "$1\bin\${NAME}.exe"
    !insertmacro WaitUntilClosed $1
    DetailPrint "$(Replacing)"
    SetDetailsPrint none
    ExecWait '"$1\uninstall.exe" /S _?=$1'
    Delete "$1\uninstall.exe"
    RMDir $1
    SetDetailsPrint both
  ${EndIf}
FunctionEnd

Section
  Call CheckFolder
  ReadRegStr $1 HKCU "${ENTRY}" InstallLocation
  ${If} $1 != ""
    Call RemoveEarlier
  ${EndIf}
  StrCpy $1 $INSTDIR
  Call RemoveEarlier

  ; The uninstaller comes first, so that an interrupted installation can be removed too.
  DetailPrint "$(Copying)"
  SetDetailsPrint none
  SetOutPath $INSTDIR
  ClearErrors
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName "$(Product)"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KIB}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  !include "${SCRATCH}/add.nsh"
  ${If} ${Errors}
    !insertmacro Refuse ${INCOMPLETE} "$(Incomplete)"
  ${EndIf}

  ; The shortcut starts in the output path.
  SetOutPath $PROFILE
  CreateShortcut "$SMPROGRAMS\$(Product).lnk" "${WINDOW}" "" "" 0 SW_SHOWNORMAL "" "$(Purpose)"
  WriteRegStr HKCU "${ENTRY}" Shortcut "$SMPROGRAMS\$(Product).lnk"
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}" "" "${KIND}"
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "$(ProjectKind)"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" '"${WINDOW}",0'
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro AnnounceAssociations
  !insertmacro EditPath add
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  SetDetailsPrint none
  !insertmacro EditPath remove
  SetOutPath $TEMP
  !include "${SCRATCH}/remove.nsh"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR

  ; The shortcut and the association are left alone if they now lead to another copy.
  ReadRegStr $0 HKCU "${ENTRY}" InstallLocation
  ${If} $0 == $INSTDIR
    ReadRegStr $0 HKCU "${ENTRY}" Shortcut
    ${If} $0 != ""
      Delete $0
    ${EndIf}
    ReadRegStr $0 HKCU "${CLASSES}\${SUFFIX}" ""
    ${If} $0 == "${KIND}"
      DeleteRegKey HKCU "${CLASSES}\${SUFFIX}"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${KIND}"
    DeleteRegKey HKCU "${ENTRY}"
    !insertmacro AnnounceAssociations
  ${EndIf}
SectionEnd
