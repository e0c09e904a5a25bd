"""Write api.md from the docstrings: python dev.py docs"""

import ast
import inspect
import re
import textwrap
from itertools import pairwise
from pathlib import Path

import goldkey

PAGE = Path(__file__).with_name("api.md")
OPENING = """# API reference

Drawn from the docstrings by `python dev.py docs`. [Using goldkey from Python](python.md) has the
rules that all of these share."""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(cell.replace("|", r"\|").split()) for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def sections(docstring):
    """The opening text under "", and each section such as "Args" by its name."""
    opening, *rest = re.split(r"(?m)^(Args|Attributes|Returns|Example):\n", docstring or "")
    texts = map(textwrap.dedent, rest[1::2])
    return {"": opening.strip()} | dict(zip(rest[::2], map(str.strip, texts), strict=True))


def entries(section):
    return dict(re.findall(r"(?m)^(\w+): (.*(?:\n +.*)*)", section))


def example(parts):
    return f"```pycon\n{parts['Example']}\n```" if "Example" in parts else ""


def function_entry(function):
    parts = sections(inspect.getdoc(function))
    meanings, parameters = entries(parts["Args"]), inspect.signature(function).parameters

    def default(parameter):
        if parameter.default is parameter.empty:
            return ""
        return f"`{getattr(parameter.default, '__name__', repr(parameter.default))}`"

    positional = [name for name, p in parameters.items() if p.kind is not p.KEYWORD_ONLY]
    rows = [[f"`{name}`", default(parameters[name]), text] for name, text in meanings.items()]
    return [
        f"### {function.__name__}",
        f"`{function.__name__}({', '.join(positional)}, …)`. {parts['']}",
        table(["Parameter", "Default", "Meaning"], rows),
        f"**Returns:** {parts['Returns']}",
        example(parts),
    ]


def field_docstrings(kind):
    """Python drops the string under a field, so it is read from the source."""
    body = ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0].body
    return {
        field.target.id: following.value.value if isinstance(following, ast.Expr) else ""
        for field, following in pairwise([*body, None])
        if isinstance(field, ast.AnnAssign)
    }


def class_entry(kind):
    parts, members = sections(inspect.getdoc(kind)), {}
    for base in reversed([base for base in kind.__mro__ if base.__module__.startswith("goldkey")]):
        documented = entries(sections(inspect.getdoc(base)).get("Attributes", ""))
        fields = field_docstrings(base) | documented
        members |= {name: text or members.get(name, "") for name, text in fields.items()}
        for name, member in vars(base).items():
            if inspect.isfunction(member) or isinstance(member, property):
                summary = (inspect.getdoc(getattr(kind, name)) or "").split("\n\n")[0]
                members[name + "()" * inspect.isfunction(member)] = summary
    shown = {name: text for name, text in members.items() if not name.startswith("_")}
    explained = [[f"`{name}`", text] for name, text in shown.items() if text]
    others = ", ".join(f"`{name}`" for name, text in shown.items() if not text)
    return [
        f"### {kind.__name__}",
        parts[""],
        table(["Member", "Meaning"], explained) if explained else "",
        f"{'Also' if explained else 'Members:'} {others}." if others else "",
        example(parts),
    ]


def reference():
    public = [getattr(goldkey, name) for name in sorted(goldkey.__all__)]
    functions = [part for f in filter(inspect.isfunction, public) for part in function_entry(f)]
    classes = [part for kind in filter(inspect.isclass, public) for part in class_entry(kind)]
    parts = [OPENING, "## Functions", *functions, "## Results and other types", *classes]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
