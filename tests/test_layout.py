"""Rules of the code's shape that the import linter cannot state."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import nbgui


def test_no_module_imports_itself_through_others():
    graph = grimp.build_graph("nbgui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_each_class_name_has_one_meaning():
    modules = (ast.parse(path.read_text(encoding="utf-8")) for path in Path(nbgui.__file__).parent.rglob("*.py"))
    names = Counter(node.name for module in modules for node in module.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []
