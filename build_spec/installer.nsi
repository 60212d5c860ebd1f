; The Windows installer. installer.py runs it, and defines the names that are not defined here.
; Options: /S for silence, /ALLUSERS, and last /D=FOLDER.

RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define WINDOW "nbgui-window.exe"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\nbgui"
!define CLASSES "Software\Classes"
; Exit statuses, as Windows numbers them.
!define CANNOT_WRITE 5
!define IN_USE 32
!define FOLDER_TAKEN 145
!define NEEDS_ADMINISTRATOR 740
!define OLD_WINDOWS 1150

Name "${TITLE}"
OutFile "${OUTPUT}"
BrandingText "${TITLE} ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${TITLE}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "${TITLE} setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PANEL}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOW}"
!define MUI_FINISHPAGE_TEXT "${TITLE} is in the Start menu, and a double click opens its projects and tasks."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${TITLE} will be removed. Your projects and settings stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse STATUS WORDS
    MessageBox MB_ICONSTOP "${WORDS}" /SD IDOK
    SetErrorLevel ${STATUS}
    Quit
!macroend

; A running program cannot be opened for writing, and half of its files could not be removed.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${TITLE} is running. Close it first." /SD IDCANCEL IDCANCEL`
            SetErrorLevel ${IN_USE}
            Quit
        ${EndIf}
    ${Loop}
!macroend

; By name, since the folder may hold the user's own files too.
!macro RemoveLibraries
    !insertmacro WaitUntilClosed "${WINDOW}"
    !insertmacro WaitUntilClosed "nbgui.exe"
    RMDir /r "$INSTDIR\_internal"
    RMDir /r "$INSTDIR\licences"
!macroend

!macro Associate SUFFIX KIND WORDS
    WriteRegStr SHCTX "${CLASSES}\${SUFFIX}" "" "${KIND}"
    WriteRegStr SHCTX "${CLASSES}\${KIND}" "" "${WORDS}"
    WriteRegStr SHCTX "${CLASSES}\${KIND}\DefaultIcon" "" "$INSTDIR\${WINDOW},0"
    WriteRegStr SHCTX "${CLASSES}\${KIND}\shell\open\command" "" '"$INSTDIR\${WINDOW}" "%1"'
!macroend

!macro Dissociate SUFFIX KIND WORDS
    DeleteRegKey SHCTX "${CLASSES}\${KIND}"
    ReadRegStr $0 SHCTX "${CLASSES}\${SUFFIX}" ""
    ${If} $0 == "${KIND}"
        DeleteRegKey SHCTX "${CLASSES}\${SUFFIX}"
    ${EndIf}
!macroend

!macro EachKindOfFile ACTION
    !insertmacro ${ACTION} ".nbgui" "nbgui.Project" "${TITLE} project"
    !insertmacro ${ACTION} ".nbtask" "nbgui.Task" "${TITLE} task"
    !insertmacro ${ACTION} ".nbwork" "nbgui.HandIn" "${TITLE} hand-in"
    !insertmacro ${ACTION} ".nbkey" "nbgui.Key" "${TITLE} key"
    !insertmacro ${ACTION} ".nbcourse" "nbgui.Course" "${TITLE} course"
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; Explorer reads the kinds again
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastBuild} 17763
        !insertmacro Refuse ${OLD_WINDOWS} "${TITLE} needs 64-bit Windows 10, version 1809, or later."
    ${EndIf}
    SetRegView 64
    StrCpy $1 "$LOCALAPPDATA\Programs"
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/ALLUSERS" $0
    ${IfNot} ${Errors}
        UserInfo::GetAccountType
        Pop $0
        ${If} $0 != "Admin"
            !insertmacro Refuse ${NEEDS_ADMINISTRATOR} "To install for all users, run this as an administrator."
        ${EndIf}
        SetShellVarContext all
        StrCpy $1 $PROGRAMFILES64
    ${EndIf}
    ${If} $INSTDIR == ""
        ReadRegStr $INSTDIR SHCTX "${ENTRY}" InstallLocation
    ${EndIf}
    ${If} $INSTDIR == ""
        StrCpy $INSTDIR "$1\${TITLE}"
    ${EndIf}
FunctionEnd

Section
    ${IfNot} ${FileExists} "$INSTDIR\${WINDOW}"
        ${If} ${FileExists} "$INSTDIR\_internal"
        ${OrIf} ${FileExists} "$INSTDIR\licences"
        ${OrIf} ${FileExists} "$INSTDIR\uninstall.exe"
            !insertmacro Refuse ${FOLDER_TAKEN} "$INSTDIR holds another program's files. Choose a folder of its own."
        ${EndIf}
    ${EndIf}
    CreateDirectory $INSTDIR
    ClearErrors
    FileOpen $0 "$INSTDIR\nbgui-setup.tmp" w
    ${If} ${Errors}
        !insertmacro Refuse ${CANNOT_WRITE} "You may not write to $INSTDIR. Choose another folder."
    ${EndIf}
    FileClose $0
    Delete "$INSTDIR\nbgui-setup.tmp"

    !insertmacro RemoveLibraries ; those of an older version
    SetOutPath $INSTDIR
    File /r "${FOLDER}\*"
    File "/oname=licences\NSIS.txt" "${NOTICE}"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    CreateShortcut /NoWorkingDir "$SMPROGRAMS\${TITLE}.lnk" "$INSTDIR\${WINDOW}"
    !insertmacro EachKindOfFile Associate
    WriteRegStr SHCTX "${ENTRY}" DisplayName "${TITLE}"
    WriteRegStr SHCTX "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr SHCTX "${ENTRY}" DisplayIcon "$INSTDIR\${WINDOW},0"
    WriteRegStr SHCTX "${ENTRY}" InstallLocation $INSTDIR
    WriteRegStr SHCTX "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr SHCTX "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD SHCTX "${ENTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD SHCTX "${ENTRY}" NoModify 1
    WriteRegDWORD SHCTX "${ENTRY}" NoRepair 1
SectionEnd

Function un.onInit
    ${IfNot} ${FileExists} "$INSTDIR\${WINDOW}"
    ${AndIfNot} ${FileExists} "$INSTDIR\nbgui.exe"
    ${AndIfNot} ${FileExists} "$INSTDIR\_internal\nbgui"
        !insertmacro Refuse ${FOLDER_TAKEN} "${TITLE} is not in $INSTDIR."
    ${EndIf}
    SetRegView 64
    ReadRegStr $0 HKLM "${ENTRY}" InstallLocation
    ${If} $0 == $INSTDIR
        SetShellVarContext all
        UserInfo::GetAccountType
        Pop $0
        ${If} $0 != "Admin"
            ${IfNot} ${Silent}
                ExecShell runas "$INSTDIR\uninstall.exe"
            ${EndIf}
            SetErrorLevel ${NEEDS_ADMINISTRATOR}
            Quit
        ${EndIf}
    ${EndIf}
FunctionEnd

Section Uninstall
    !insertmacro RemoveLibraries
    Delete "$INSTDIR\${WINDOW}"
    Delete "$INSTDIR\nbgui.exe"
    Delete "$INSTDIR\first-steps.txt"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR

    ; They belong to the copy that was installed last, which may be in another folder.
    ReadRegStr $0 SHCTX "${ENTRY}" InstallLocation
    ${If} $0 == $INSTDIR
        Delete "$SMPROGRAMS\${TITLE}.lnk"
        !insertmacro EachKindOfFile Dissociate
        DeleteRegKey SHCTX "${ENTRY}"
    ${EndIf}
SectionEnd
