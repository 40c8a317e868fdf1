"""Find, without running them, the names through which one cell can spoil another's rerun."""

import ast
import symtable
import textwrap

# Methods that alter the list, dictionary, table or array that they are called on.
CHANGERS = {"append", "extend", "insert", "pop", "remove", "update", "clear", "sort", "reverse"}


class Uses(ast.NodeVisitor):
    """What a cell does with the notebook's names, followed in the order that Python runs it."""

    def __init__(self, source):
        self.sets = {}  # for each name, what it imports, or None
        self.takes = set()  # read before this cell has set them
        self.alters = set()  # other cells' objects, changed in place
        self.generators = set()
        self.functions = {}  # for each, the names that it reads when it is called
        self.visit(ast.parse(source))
        self.read(*set().union(*self.functions.values()))

    def read(self, *names):
        self.takes |= set(names) - set(self.sets)

    def alter(self, node):
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name) and node.id not in self.sets:
            self.alters.add(node.id)

    def visit_Name(self, node):
        if isinstance(node.ctx, ast.Load):
            self.read(node.id)
        else:
            self.sets[node.id] = None

    def visit_Assign(self, node):
        for part in [node.value, *node.targets]:
            self.visit(part)
        if isinstance(node.value, ast.Call) and "default_rng" in ast.unparse(node.value.func):
            self.generators.update(map(ast.unparse, node.targets))

    def visit_AugAssign(self, node):
        self.alter(node.target)
        self.generic_visit(node)

    def visit_Subscript(self, node):
        if not isinstance(node.ctx, ast.Load):
            self.alter(node)
        self.generic_visit(node)

    def visit_Call(self, node):
        method = getattr(node.func, "attr", None)
        in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
        if in_place or (method in CHANGERS and ast.unparse(node.func.value) != "np"):
            self.alter(node.func)
        self.generic_visit(node)

    def visit_For(self, node):
        for part in [node.iter, node.target, *node.body, *node.orelse]:
            self.visit(part)

    def visit_Import(self, node):
        for alias in node.names:
            self.sets[alias.asname or alias.name] = (getattr(node, "module", None), alias.name)

    def visit_FunctionDef(self, node):
        self.sets[node.name] = None
        self.functions[node.name] = set(_outer_names(node))

    def visit_Lambda(self, node):
        self.read(*_outer_names(node))

    visit_Attribute = visit_Subscript
    visit_ImportFrom = visit_Import
    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_Lambda


def rerun_faults(cells):
    """Say what could change on a rerun, given each cell's source under a label, in order."""
    uses = {label: Uses(source) for label, source in cells.items()}
    functions = {}
    for label, cell in uses.items():
        functions |= cell.functions
        for name in sorted(cell.alters):
            yield f"{label} changes `{name}` in place. Make a copy under a new name."
        for name in sorted(_with_callees(cell.takes, functions, set(cell.sets))):
            setters = {other: used for other, used in uses.items() if name in used.sets}
            meanings = {used.sets[name] or other for other, used in setters.items()}
            if len(meanings) > 1:
                places = " and by ".join(setters)
                yield f"{label} needs `{name}`, which is set by {places}. Rename one."
            elif any(name in used.generators for used in setters.values()):
                yield f"{label} draws from another cell's `{name}`. Seed a generator in this cell."


def _with_callees(names, functions, own):
    """The names, and those that other cells' functions among them read in their turn."""
    reached = names.union(*(functions.get(name, set()) - own for name in names))
    return names if reached == names else _with_callees(reached, functions, own)


def _outer_names(node):
    """The notebook's names that a function or a comprehension reads."""
    # At the top level, symtable would count a comprehension's own variables as global.
    inside_a_function = "def cell():\n" + textwrap.indent(ast.unparse(node), " ")
    tables = [symtable.symtable(inside_a_function, "cell", "exec")]
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if symbol.is_global() and symbol.is_referenced():
                yield symbol.get_name()
