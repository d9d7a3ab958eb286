"""Tests of the Recoder exporter. For a long fuzzing run, set FUZZ_CASES."""

# mypy: allow-untyped-defs, allow-untyped-calls

import json
import os
import random
import tempfile
import unittest
from pathlib import Path

from java_ranges import Program
from recoder_spans import Task, convert, read_task, spans_line

STUDY = Path(__file__).parent.parent / "tests/fixtures/study"
# The method of the task `sum`, in Recoder's form and with its names for variables.
SUM = """MethodDeclaration return_type BasicType name int_ter ^ ^ ^ ^ name meth0 ^ ^ parameters
    FormalParameter type BasicType name int_ter ^ ^ ^ ^ name par0 ^ ^ ^
    FormalParameter type BasicType name int_ter ^ ^ ^ ^ name par1 ^ ^ ^ ^
    body ReturnStatement expression BinaryOperation operator +_ter ^ ^
    operandl MemberReference member par0 ^ ^ ^ ^ operandr MemberReference member par1 ^ ^ ^ ^
    ^ ^ ^ ^ ^"""


def names(tree):
    return [name for name in tree.split() if name != "^"]


def listed(node):
    below = " ".join(listed(child) for child in node.children)
    return f"{node.name} {below} ^" if below else f"{node.name}_ter ^"


def find(source, name):
    return next(node for node in Program(source).root.walk() if node.name == name)


def weighted(task, tree, weights):
    """The text of the tokens that get weight, given weights by the index of a node."""
    attention = [weights.get(index, 0) for index in range(500)]
    spans = spans_line(task, tree, attention, "Recoder")["spans"]
    return [(task.source[start:end], weight) for start, end, weight in spans if weight]


class Exporter(unittest.TestCase):
    def test_the_papers_example(self):
        task = read_task(STUDY, "sum")
        operation = names(SUM).index("BinaryOperation")
        leaf = names(SUM).index("operandl") + 3
        self.assertEqual(weighted(task, SUM, {operation: 15}), [("a", 5), ("+", 5), ("b", 5)])
        self.assertEqual(
            weighted(task, SUM, {operation: 15, leaf: 2}), [("a", 7), ("+", 5), ("b", 5)]
        )

    def test_a_node_covers_its_brackets_and_keywords(self):
        for statement, name, text in [
            ("x = (a + b) * c;", "operandl", "(a + b)"),
            ("x = a * b + c;", "operandl", "a * b"),
            ("x = a >> b;", "operator", ">>"),
            ("x = a >>> b > c;", "operator", ">"),
            ("if (a) { b(); }", "condition", "a"),
            ("if (a) { b(); } else c();", "IfStatement", "if (a) { b(); } else c();"),
            ("a.b.c(d, e)[0]++;", "qualifier", "a.b"),
            ("a.a(d, e);", "arguments", "(d, e)"),
            ("a.c(d)[0]++;", "ArraySelector", "[0]"),
            ("x = -f(y);", "MethodInvocation", "-f(y)"),
            ("int[][] a = {};", "dimensions", "[][]"),
            ("for (int i = 0; ; ) ;", "VariableDeclaration", "int i = 0"),
            ("for (T t : all) break;", "BreakStatement", "break;"),
            ("List<? extends T> a;", "arguments", "<? extends T>"),
            ("run(x -> y);", "LambdaExpression", "x -> y"),
            ('s = "\\u0041\\\\u😀" + t;', "operandr", "t"),
        ]:
            source = f"class A {{ void f() {{ {statement} }} }}"
            ranges, tokens = Program(source).ranges, find(source, name).tokens
            self.assertEqual(source[ranges[tokens[0]][0] : ranges[tokens[-1]][1]], text)

    def test_comments_and_other_methods_are_neither_weighted_nor_shown(self):
        task = Task("t", "class A { void g() {}\nvoid f() { /* é */ g(); } }", 2)
        tree = listed(find(task.source, "body").children[1])
        line = spans_line(task, tree, [10] + [0] * 499, "Recoder")
        self.assertEqual([weight for *_, weight in line["spans"]], [1] * 10)
        self.assertEqual([task.source[a:b] for a, b in line["shown"]], ["void f() {", "g(); }"])

    def test_modifiers_may_come_in_any_order(self):
        task = Task("t", "class A { public static void f() {} }", 1)
        for first, second in [("public", "static"), ("static", "public")]:
            tree = f"MethodDeclaration modifiers {first}_ter ^ {second}_ter ^ ^ name f_ter ^ ^ ^"
            self.assertEqual(weighted(task, tree, {2: 1}), [(first, 1)])

    def test_an_excerpt_of_a_long_method_may_repeat_statements(self):
        task = Task("t", "class A { void f() {\na();\nb();\nc();\nd();\n} }", 4)
        _, b, c, d = find(task.source, "MethodDeclaration").children[-1].children
        tree = f"body {' '.join(map(listed, [c, d, b, c]))} ^"
        leaves = [index for index, name in enumerate(names(tree)) if name == "c_ter"]
        self.assertEqual(weighted(task, tree, dict.fromkeys(leaves, 1)), [("c", 2)])
        self.assertEqual(len(weighted(task, tree, {0: 1})), 12)

    def test_lists_and_weights_that_do_not_fit_are_refused(self):
        task, nodes = read_task(STUDY, "sum"), len(names(SUM))
        for tree, attention, message in [
            (SUM.replace("+_ter", "-_ter"), [1] * nodes, "not the code around"),
            (SUM + " ^", [1] * nodes, "not one tree"),
            (SUM[:-1], [1] * nodes, "not one tree"),
            ("", [], "not one tree"),
            (SUM, [1] * (nodes - 1), "one weight for each"),
            (SUM, [1] * len(SUM.split()), "one weight for each"),
            (SUM, [[1] * nodes], "flat list"),
            (SUM, [float("nan")] * nodes, "flat list"),
        ]:
            with self.assertRaisesRegex(ValueError, message):
                spans_line(task, tree, attention, "Recoder")

    def test_a_damaged_file_is_refused_or_keeps_all_of_its_weight(self):
        pieces = [
            "",
            " ^ ",
            '"',
            "[",
            "]",
            ",",
            "-",
            "e999",
            "e308",
            "\n",
            "null",
            "é",
            "loc1",
            "/",
        ]
        clean = json.dumps({"task": "sum", "tree": SUM, "attention": [1] * len(names(SUM))})
        generator, accepted = random.Random(1), 0
        with tempfile.TemporaryDirectory() as folder:
            dump = Path(folder) / "dump.jsonl"
            for _ in range(int(os.environ.get("FUZZ_CASES", "1000"))):
                text = clean
                for _ in range(generator.randint(1, 3)):
                    at = generator.randrange(len(text))
                    text = (
                        text[:at] + generator.choice(pieces) + text[at + generator.randrange(5) :]
                    )
                dump.write_text(text, "utf-8")
                try:
                    [line] = convert(dump, STUDY, "Recoder")
                except ValueError as error:
                    self.assertIn("dump.jsonl", str(error))
                    continue
                accepted += 1
                total = sum(weight for *_, weight in json.loads(line)["spans"])
                self.assertAlmostEqual(total / sum(json.loads(text)["attention"]), 1)
        self.assertGreater(accepted, 0)
