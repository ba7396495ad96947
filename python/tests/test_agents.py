"""A real CodeAgent that pauses, and the recipe in docs/state.md."""

import pickle
import re
import unittest
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from capy_executor import Paused
from test_executor import Case

if not find_spec("smolagents"):
    raise unittest.SkipTest("needs smolagents")

from smolagents import ChatMessage, CodeAgent, Model, tool

PAID: list[int] = []


@tool
def pay(amount: int) -> str:
    """Pay.

    Args:
        amount: how much
    """
    PAID.append(amount)
    return f"paid {amount}"


class Scripted(Model):
    def __init__(self, steps: tuple[str, ...]) -> None:
        super().__init__()
        self.steps, self.seen = list(steps), ""

    def generate(self, messages: Any, **_: Any) -> ChatMessage:
        self.seen = "\n".join(part["text"] for message in messages[1:] for part in message.content)
        return ChatMessage(role="assistant", content=f"<code>\n{self.steps.pop(0)}\n</code>")


class Agents(Case):
    def agent(self, *steps: str) -> CodeAgent:
        return CodeAgent(tools=[pay], model=Scripted(steps), executor=self.make(ask=["pay"]), verbosity_level=-1)

    def test_the_recipe(self) -> None:
        page = (Path(__file__).parents[2] / "docs" / "state.md").read_text()
        recipe: dict[str, Any] = {}
        exec(re.findall(r"(?s)### An agent across a restart.*?```python\n(.*?)```", page)[0], recipe)  # noqa: S102
        PAID.clear()
        first = self.agent("ops = {'pay': pay}\ncart.append(2)\n1 / 0", "print('before')\nprint(ops['pay'](1))\nprint(pay(2))\n7")
        with self.assertRaises(Paused) as caught:
            first.run("Buy tea.", additional_args={"cart": [1]})
        stored = recipe["store"](first, caught.exception)
        with self.assertRaises(Paused) as caught:
            recipe["approve"](second := self.agent(), stored)
        third = self.agent("final_answer(cart)")
        self.assertEqual(recipe["approve"](third, recipe["store"](second, caught.exception)), [1, 2])
        self.assertEqual(PAID, [1, 2])
        self.assertRegex(
            third.model.seen, "(?s)Buy tea.*ZeroDivisionError.*before\npaid 1\npaid 2\nLast output from code snippet:\n7"
        )

    def test_an_executor_pickles_with_its_tools(self) -> None:
        agent = self.agent("final_answer(1)")
        agent.run("Answer.")
        with pickle.loads(pickle.dumps(agent.python_executor)) as other:
            self.assertRaises(Paused, other, "pay(3)")
            self.assertEqual(other.resume(approve=other.pending).output, "paid 3")
