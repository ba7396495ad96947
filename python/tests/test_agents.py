"""A real CodeAgent that pauses, and goes on after a restart."""

import pickle
import re
import threading
import unittest
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from capy_executor import InterpreterError, Paused, UsageError, restore_agent, resume_agent, save_agent
from test_executor import Case

if not find_spec("smolagents"):
    raise unittest.SkipTest("needs smolagents")

from smolagents import ChatMessage, CodeAgent, Model, TokenUsage, tool

PAID: list[int] = []


@tool
def pay(amount: int) -> str:
    """Pay.

    Args:
        amount: how much
    """
    PAID.append(amount)
    return f"paid {amount}"


def double(n: int) -> int:
    return 2 * n


class Scripted(Model):
    def __init__(self, steps: tuple[str, ...]) -> None:
        super().__init__()
        self.steps, self.seen = list(steps), ""

    def generate(self, messages: Any, **_: Any) -> ChatMessage:
        self.seen = "\n".join(part["text"] for message in messages[1:] for part in message.content)
        return ChatMessage(role="assistant", content=f"<code>\n{self.steps.pop(0)}\n</code>", token_usage=TokenUsage(10, 5))


class Agents(Case):
    def agent(self, *steps: str, ask: tuple[str, ...] = ("pay",), flags: tuple[str, ...] = (), **options: Any) -> CodeAgent:
        executor = self.make(ask=ask, flags=flags, additional_functions={"lock": threading.Lock})
        return CodeAgent(tools=[pay], model=Scripted(steps), executor=executor, verbosity_level=-1, **options)

    def compare(self, *steps: str, **options: Any) -> Any:
        """Check that a run with a restart at each pause, and one that only pauses, end as an unbroken one does."""

        def run(ask: tuple[str, ...], restarts: bool) -> tuple[Any, ...]:
            PAID.clear()
            agent = self.agent(*steps, ask=ask, **options)
            go_on = partial(agent.run, "Buy tea.", additional_args={"cart": [1], "n": 1, "gone": 1, "f": double, "g": double})
            while True:
                try:
                    answer = go_on()
                    break
                except Paused:
                    if restarts:
                        save_agent(agent)
                        stored, agent = save_agent(agent), self.agent(*agent.model.steps, **options)
                        restore_agent(agent, stored)
                    go_on = partial(resume_agent, agent, approve=agent.python_executor.pending)
            memory = [re.sub("0x[0-9a-f]+", "", str(message.content)) for message in agent.write_memory_to_messages()]
            numbers = [getattr(step, "step_number", None) for step in agent.memory.steps]
            totals = agent.monitor.get_total_token_counts(), len(agent.monitor.step_durations)
            agent.model.steps, agent.planning_interval, agent.final_answer_checks = ["final_answer((cart, n))"], None, []
            return answer, type(answer), memory, numbers, totals, PAID[:], agent.task, agent.run("Again.", reset=False)

        unbroken = run((), False)
        self.assertEqual(run(("pay",), True), unbroken)
        self.assertEqual(run(("pay",), False), unbroken)
        return unbroken[0]

    def test_arguments_stay_as_the_code_left_them(self) -> None:
        answer = self.compare(
            "ops = {'pay': pay}\ncart.append(2)\nn += 1\ng = 5\ndel gone\n1 / 0",
            "lock()",
            "print('before')\nn = f(n)\nprint(ops['pay'](1))\nprint(pay(2))\n7",
            "gone",
            "final_answer((cart, n, f(g)))",
        )
        self.assertEqual(answer, ([1, 2], 4, 10))

    def test_a_final_answer_is_checked(self) -> None:
        def is_good(answer: str, memory: Any, agent: CodeAgent) -> bool:
            return answer == "good" and "tea" in agent.task

        steps = [f"print('a')\npay(1)\nprint('b')\nfinal_answer('{answer}')" for answer in ("bad", "good")]
        self.assertEqual(self.compare(*steps, final_answer_checks=[is_good]), "good")

    def test_failures_plans_and_the_count_of_steps(self) -> None:
        self.compare("pay(1)\n1 / 0", "print('a')\npay(2)\n1 / 0", "out of steps", max_steps=2)
        self.compare("a plan", "pay(1)", "pay(2)", "a new plan", "final_answer(pay(3))", planning_interval=2)

    def test_the_whole_step_has_one_limit_of_output(self) -> None:
        code = "for n in {}:\n    print(('é' + str(n)) * n, end='')\n    pay(n)\nprint(end='!')"
        self.compare(code.format([20_000] * 3), "final_answer(1)")
        for limit in (0, 1, 9):
            steps = [code.format(sizes) for sizes in ([2, 2], [3, 3], [9, 1, 0], [1, 9, 9])]
            self.compare(*steps, code.format([9, 9]) + "\n1 / 0", "final_answer(1)", flags=(f"--max-output={limit}",))

    def test_a_managed_agent_reports_as_it_does_unbroken(self) -> None:
        def team(ask: tuple[str, ...], has_summary: bool) -> tuple[CodeAgent, CodeAgent]:
            options: dict[str, Any] = {"name": "helper", "description": "Helps.", "provide_run_summary": has_summary}
            helper = self.agent("pay(1)\nfinal_answer(4)", ask=ask, **options)
            return self.agent("final_answer([helper(task='Pay.')])", managed_agents=[helper]), helper

        for has_summary in (False, True):
            first, second = team(("pay",), has_summary), team(("pay",), has_summary)
            self.assertRaises(Paused, first[0].run, "Buy.")
            for old, new in zip(first, second):
                restore_agent(new, save_agent(old))
            for manager, helper in (first, second):
                answer = resume_agent(helper, approve=helper.python_executor.pending)
                report = resume_agent(manager, results={manager.python_executor.pending[0]: answer})
                self.assertEqual(report, team((), has_summary)[0].run("Buy."))

    def test_a_result_in_place_of_a_managed_agent_is_given_as_it_is(self) -> None:
        helper = self.agent(name="helper", description="Helps.")
        manager = self.agent("final_answer(helper('Pay.'))", ask=("helper",), managed_agents=[helper])
        self.assertRaises(Paused, manager.run, "Buy.")
        self.assertEqual(resume_agent(manager, results={manager.python_executor.pending[0]: 4}), 4)

    def test_the_example(self) -> None:
        page = (Path(__file__).parents[2] / "docs" / "state.md").read_text()
        agents, kept = [self.agent("final_answer(pay(1))"), self.agent()], []
        names = {"make_agent": partial(agents.pop, 0), "task": "Pay.", "store": kept.append, "load": kept.pop}
        exec(re.findall(r"(?s)### An agent across a restart.*?```python\n(.*?)```", page)[0], names)  # noqa: S102
        self.assertEqual(names["answer"], "paid 1")

    def test_mistakes_of_the_host_end_the_run(self) -> None:
        agent = self.agent("1", "2", ask=("pya",))
        self.assertRaisesRegex(UsageError, "not been sent: pya", agent.run, "Pay.")
        self.assertEqual(agent.model.steps, ["2"])
        agent = self.agent("print('a')\npay(1)", "final_answer(1)", "pay(2)", "3", "4")
        self.assertRaisesRegex(UsageError, "no paused step", resume_agent, agent)
        self.assertRaises(Paused, agent.run, "Pay.")
        self.assertRaisesRegex(InterpreterError, "no pending call", resume_agent, agent, approve="other")
        self.assertEqual(resume_agent(agent, refuse={agent.python_executor.pending[0]: "too dear"}), 1)
        self.assertRegex(agent.model.seen, "(?s)logs:\na\n\n.*too dear")
        self.assertRaises(Paused, agent.run, "Pay.")
        self.assertRaisesRegex(UsageError, "is paused", agent.run, "Something else.")
        self.assertEqual(agent.model.steps, ["4"])

    def test_a_mistake_in_a_managed_agent_ends_the_managers_run(self) -> None:
        helper = self.agent("1", ask=("pya",), name="helper", description="Helps.")
        manager = self.agent("helper('Pay.')", managed_agents=[helper])
        self.assertRaisesRegex(UsageError, "pya", manager.run, "Pay.")

    def test_an_executor_pickles_with_its_tools(self) -> None:
        agent = self.agent("final_answer(1)")
        agent.run("Answer.")
        with pickle.loads(pickle.dumps(agent.python_executor)) as other:
            self.assertRaises(Paused, other, "pay(3)")
            self.assertEqual(other.resume(approve=other.pending).output, "paid 3")
