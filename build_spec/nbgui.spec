# PyInstaller's recipe. build.py runs it, after drawing the icon.
from build_spec import contents, file_types, pe
from build_spec.notices import write_licences
from build_spec.places import APP, LINUX, MACOS, ROOT, SPEC, TITLE, WINDOWS, WORK
from nbgui import __version__

found = Analysis(
    [str(SPEC / "runtime" / "launch.py")],
    pathex=[str(ROOT)],
    binaries=contents.extra_binaries(),
    datas=contents.data_files(),
    hiddenimports=contents.hidden_imports(),
    excludes=contents.EXCLUDES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    # Modules as plain files pack smaller, and Windows's two programs then share one copy.
    noarchive=True,
)
binaries, datas = contents.trimmed(found.binaries, found.datas)
# That hook gives matplotlib a new cache at each start, so that it would scan the fonts every time.
scripts = [entry for entry in found.scripts if entry[0] != "pyi_rth_mplconfig"]

write_licences([*scripts, *binaries, *datas], WORK / "licences")
datas += [(f"nbgui/resources/licences/{path.name}", str(path), "DATA") for path in (WORK / "licences").iterdir()]
if WINDOWS:
    pe.list_window_libraries(binaries, WORK / "window-dlls.txt")
    datas.append(("nbgui/resources/window-dlls.txt", str(WORK / "window-dlls.txt"), "DATA"))

code = PYZ(found.pure)
icon = None if LINUX else str(WORK / ("nbgui.ico" if WINDOWS else "nbgui.png"))
# Only Windows needs two: there a program either always has a console or never has one.
consoles = {"nbgui": True, "nbgui-window": False} if WINDOWS else {"nbgui": not MACOS}
# UTF-8 whatever the locale, which a bare system may lack.
options = [("X utf8", None, "OPTION")] if LINUX else []
programs = [
    EXE(
        code,
        scripts,
        options,
        name=name,
        console=console,
        icon=icon,
        version=pe.version_resource(name, f"{TITLE} command line" if console else TITLE) if WINDOWS else None,
        exclude_binaries=True,
        upx=False,
    )
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="nbgui", upx=False)
if MACOS:
    BUNDLE(
        folder,
        name=APP,
        icon=icon,
        bundle_identifier=file_types.BUNDLE_IDENTIFIER,
        version=__version__,
        info_plist=file_types.info_plist(),
    )
