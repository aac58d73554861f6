"""Jinja as transformers sets it up for chat templates, with the template's own text traced."""

from collections.abc import Callable
from datetime import datetime
from functools import lru_cache, partial
from typing import Any, NoReturn

from jinja2 import Template, TemplateError, nodes, pass_context, pass_eval_context
from jinja2.compiler import CodeGenerator, Frame
from jinja2.ext import Extension, loopcontrols
from jinja2.filters import do_indent, do_title, do_wordwrap, sync_do_join
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from lessons_lib._jinja.tracing import as_json, follow, joined, own, safe


class RefusedError(TemplateError):
    """The template itself turned the messages down."""


class Generation(Extension):
    """`{% generation %}` marks a reply for training, and changes nothing of the text."""

    tags = {"generation"}  # noqa: RUF012 (Jinja's own declaration)

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("_body"), [], [], body).set_lineno(line)

    def _body(self, caller: Callable[[], str]) -> str:
        return caller()


class OwnText(NodeTransformer):
    """Passes each of a template's literal strings through the filter `own`."""

    def visit_Const(self, node: nodes.Const) -> nodes.Expr:
        if not isinstance(node.value, str):
            return node
        return nodes.Filter(node, "own", [], [], None, None, lineno=node.lineno)

    def visit_TemplateData(self, node: nodes.TemplateData) -> nodes.Expr:
        return self.visit_Const(nodes.Const(node.data, lineno=node.lineno))


class TracingGenerator(CodeGenerator):
    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        """Jinja's own code for `~` would give a plain str."""
        self.write("environment.concat(map(str, ")
        self.visit(nodes.List(node.nodes), frame)
        self.write("))")


class Sandbox(ImmutableSandboxedEnvironment):
    code_generator_class = TracingGenerator
    concat = staticmethod(joined)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        sandboxed = super().wrap_str_format
        if sandboxed(value) is None:
            return None

        def fill(text: str, /, *arguments: Any, **named: Any) -> Any:
            method: Any = sandboxed(getattr(str.__str__(text), value.__name__))
            return method(*arguments, **named)

        return partial(follow, fill, value.__self__)


@lru_cache(maxsize=16)
def compiled(text: str) -> Template:
    sandbox = Sandbox(trim_blocks=True, lstrip_blocks=True, extensions=[Generation, loopcontrols])
    sandbox.globals.update(raise_exception=_refuse, strftime_now=_strftime_now)
    sandbox.filters.update(own=_own, tojson=_to_json, join=_join, safe=safe)
    # Jinja's other filters for text call a method of the string, which keeps the trace itself.
    sandbox.filters.update(indent=partial(follow, do_indent), title=partial(follow, do_title))
    sandbox.filters.update(wordwrap=partial(follow, partial(do_wordwrap, sandbox)))
    tree = OwnText().visit(sandbox.parse(text))
    return sandbox.from_string(tree.set_environment(sandbox))


@pass_context  # so that Jinja does not fold the call into a plain constant
def _own(_context: Any, text: str) -> str:
    return own(text)


@pass_eval_context
def _join(context: Any, value: Any, d: str = "", attribute: str | int | None = None) -> str:
    return sync_do_join(context, value, joined([str(d)]), attribute)


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Unlike Jinja's own filter, it leaves <, > and Korean as they are, and keys in their order."""
    return as_json(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


def _refuse(message: str) -> NoReturn:
    raise RefusedError(message)


def _strftime_now(format: str) -> str:
    return datetime.now().strftime(format)
