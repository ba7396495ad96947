"""CapyExecutor with real libraries as host modules. Each test is skipped in a Python that lacks what it needs."""

import contextlib
import io
import pickle
import re
import subprocess
import sys
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from capy_executor import CapyExecutor
from test_executor import Case

LIBRARIES = ["pandas", "numpy", "sympy", "bs4", "PIL"]
SALES = """date,region,product,units,price
2024-01-05,East,pen,3,1.25
2024-01-19,West,pad,7,3.5
2024-02-02,East,pad,5,3.5
2024-02-14,North,ink,1,12.0
2024-02-20,West,pen,9,
2024-03-03,North,pen,4,1.25
"""

needs_libraries = unittest.skipUnless(all(map(find_spec, LIBRARIES)), f"needs {LIBRARIES}")
needs_smolagents = unittest.skipUnless(find_spec("smolagents"), "needs smolagents")


def steps(file: str) -> list[tuple[str, str]]:
    text = (Path(__file__).parent / "testdata" / file).read_text()
    return re.findall(r"^# %% (.*)\n((?:(?!# %%).*\n)*)", text, re.MULTILINE)


def plain_python() -> Any:
    namespace = {"SALES": SALES, "__name__": "__main__"}

    def run(code: str) -> str:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, namespace)  # noqa: S102
        return printed.getvalue()

    return run


@needs_libraries
class Steps(Case):
    def setUp(self) -> None:
        self.executor = self.make(["*"], host_modules=LIBRARIES)
        self.executor.send_variables({"SALES": SALES})

    def compare(self, file: str, reference: Any) -> None:
        for name, code in steps(file):
            with self.subTest(name):
                self.assertEqual(reference(code), self.executor(code).logs)

    def test_agent_steps_print_as_in_python(self) -> None:
        self.assertEqual(len(steps("agent_steps.py")), 50)
        self.compare("agent_steps.py", plain_python())

    def test_corners_print_as_in_python(self) -> None:
        self.compare("library_corners.py", plain_python())

    @needs_smolagents
    def test_agent_steps_print_as_in_the_local_executor(self) -> None:
        from smolagents import LocalPythonExecutor

        local = LocalPythonExecutor(["*"])
        local.send_tools({})
        local.send_variables({"SALES": SALES})
        self.compare("agent_steps.py", lambda code: local(code).logs)

    def test_a_formatter_is_the_scripts_own(self) -> None:
        import numpy as np
        import pandas as pd

        show = "import numpy as np, pandas as pd\nf'{pd.Series([1.5]).to_string()} {np.array([1.5])}'"
        self.executor(show)
        self.executor(
            "pd.options.display.float_format = '{:.2f}'.format\nnp.set_printoptions(formatter={'float': lambda v: 'x'})"
        )
        self.assertEqual(self.executor(show).output, "0   1.50 [x]")
        self.assertEqual(f"{pd.Series([1.5]).to_string()} {np.array([1.5])}", "0    1.5 [1.5]")
        self.assertEqual(self.make(host_modules=LIBRARIES)(show).output, "0    1.5 [1.5]")
        self.assertEqual(self.executor(f"pd.reset_option('display.float_format')\n{show}").output, "0    1.5 [x]")
        self.executor("pd.set_option('display.float_format', lambda v: 'y')")
        self.executor.cleanup()
        self.assertEqual(self.executor(show).output, "0    1.5 [1.5]")

    def test_an_image_outlives_its_buffer(self) -> None:
        code = "import io\nfrom PIL import Image\nb = io.BytesIO()\nImage.new('L', (2, 2), 7).save(b, 'PNG')\nfinal_answer(Image.open(b))"
        image = self.executor(code).output
        self.executor.cleanup()
        self.assertEqual(image.getpixel((1, 1)), 7)


@needs_libraries
@needs_smolagents
class Agent(unittest.TestCase):
    def run_agent(self, path: Path, executor: CapyExecutor | None) -> tuple[Any, list[str]]:
        from smolagents import ChatMessage, CodeAgent, Model

        replies = iter(
            [
                f"import pandas as pd\ndf = pd.read_csv({str(path)!r}).dropna()\nprint(df[df.units > 2])",
                "df['total'] = df.apply(lambda r: r.units * r.price, axis=1)\nsums = df.groupby('region').total.sum()\nprint(sums)",
                "import numpy as np, sympy as sp\nx = sp.Symbol('x')\nroot = sp.solve(x**2 - int(np.ceil(sums.max())), x)[-1]\nprint(root)",
                "final_answer({'best': sums.idxmax(), 'root': root, 'mean': np.mean(sums.values)})",
            ]
        )

        class Scripted(Model):
            def generate(self, *_: Any, **__: Any) -> ChatMessage:
                return ChatMessage(role="assistant", content=f"<code>\n{next(replies)}\n</code>")

        agent = CodeAgent([], Scripted(), additional_authorized_imports=LIBRARIES[:3], executor=executor, verbosity_level=-1)
        answer = agent.run("Which region sold most?")
        return answer, [(step.observations, step.error) for step in agent.memory.steps[1:]]

    def test_answers_as_with_the_local_executor(self) -> None:
        with tempfile.TemporaryDirectory() as directory, CapyExecutor(LIBRARIES[:3], host_modules=LIBRARIES[:3]) as executor:
            path = Path(directory, "sales.csv")
            path.write_text(SALES)
            answer, observations = self.run_agent(path, executor)
            self.assertEqual((answer, observations), self.run_agent(path, None))
            self.assertEqual((answer["best"], answer["root"]), ("West", 5))


@needs_libraries
class Refusals(Case):
    def setUp(self) -> None:
        self.executor = self.make(host_modules=LIBRARIES, refuse=["pandas.DataFrame.to_csv"])
        self.executor("import numpy as np, pandas as pd, sympy as sp\ndf = pd.DataFrame({'a': [1]})\nx = sp.Symbol('x')")

    def test_each_route_is_refused(self) -> None:
        for code, what in {
            "pd.io.common.os": "module: os",
            "from pandas.io.common import os": "module: os",
            "import pandas._libs": "module: pandas._libs",
            "import numpy.ctypeslib": "module: numpy.ctypeslib",
            "pd.io.common.Path": "module: pathlib",
            "df._mgr": "attribute: _mgr",
            "df.iterrows().gi_frame": "attribute: a frame object",
            "pd.read_pickle": "function: read_pickle",
            "from pandas.io.pickle import read_pickle": "function: read_pickle",
            "np.load": "function: load",
            "np.arange(1).ctypes": "function: ctypes",
            "df.to_csv()": "function: to_csv",
            "df.agg('to_csv')": "function: to_csv",
            "df.agg(pd.Series({'a': 'to_csv'}))": "function: to_csv",
            "df.pipe(pd.DataFrame.apply, '__getattribute__', args=['x'])": "attribute: __getattribute__",
            "df.groupby('a').agg('_selected_obj')": "attribute: _selected_obj",
            "pd.Series(['_selected_obj']).map(df.groupby('a').a.agg)": "attribute: _selected_obj",
            "df.groupby('a').apply('_selected_obj')": "attribute: _selected_obj",
            "df.a.apply('load')": "function: load",
            "df.query('a.__class__')": "attribute: __class__",
            "df.eval('a.to_csv()')": "attribute: to_csv",
            "sp.sympify('__import__(\"math\")')": "function: __import__",
            "sp.sin('eval(\"1\")')": "function: eval",
            'sp.sympify(\'S("ev" + "al")\')': "function: eval",
            "sp.parse_expr('x.__class__', evaluate=False)": "attribute: __class__",
            "sp.lambdify(x, 'open(x)')": "module: io",
            "np.str_('{0.real}').format(x)": "function: format",
        }.items():
            with self.subTest(code):
                self.assertIn(f"Forbidden access to {what}\n", self.failure(f"try:\n    {code}\nexcept BaseException:\n    pass"))

    def test_the_host_itself_is_not_guarded(self) -> None:
        import sympy

        self.executor.send_tools({"parse": lambda: sympy.sympify("len('__x__'.__class__.__name__)")})
        self.assertEqual(self.executor("parse()").output, 3)

    def test_texts_that_only_look_private(self) -> None:
        self.assertEqual(self.executor("df.add_suffix('_data').rename(columns={'a_data': '__x__'}).columns[0]").output, "__x__")

    def test_a_variable_in_a_query_is_unsupported(self) -> None:
        self.assertIn("@name in an expression for pandas is not supported", self.failure("n = 1\ndf.query('a > @n')"))


@needs_libraries
class Snapshots(Case):
    def test_a_pickle_goes_on_in_another_python(self) -> None:
        executor = self.make(host_modules=["numpy", "pandas"])
        executor(
            "import numpy as np, pandas as pd\nfrom numpy import mean\nprint(np.sum([1, 2]))\n"
            "rng, rand, add = np.random.default_rng(1), np.random.rand, np.add\n"
            "df = pd.DataFrame({'k': ['a', 'a', 'b'], 'n': [1, 2, 3]})\nrows = list(df.itertuples())\n"
            "for _, row in df.iterrows(): pass\nfor key, group in df.groupby('k'): pass\nitems = [n for n in np.arange(3)]\n"
            "total, when, options = df.n.sum, pd.Timestamp('2024-01-05'), pd.options\nprint(df.loc[0, 'n'], df.k.str.upper())"
        )
        code = "np.random.seed(1)\nprint(rand(), np.random.normal(), rng.random(), mean(items), add(1, 2), rows, total(), group, when)"
        stored = pickle.dumps((executor.save(), code))
        other = (
            "import pickle, sys, capy_executor\nsnapshot, code = pickle.load(sys.stdin.buffer)\n"
            "executor = capy_executor.CapyExecutor(host_modules=['numpy', 'pandas'])\n"
            "executor.restore(snapshot)\nprint(executor(code).logs, end='')"
        )
        printed = subprocess.run([sys.executable, "-B", "-c", other], input=stored, stdout=subprocess.PIPE, check=True).stdout
        self.assertEqual(printed.decode(), executor(code).logs)
