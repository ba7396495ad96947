import asyncio
import contextlib
import io
import re
import sys
import unittest


def setUpModule():
    print("module up")
    unittest.addModuleCleanup(print, "module cleanup")


def tearDownModule():
    print("module down")


class Outcomes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(print, "class cleanup")

    @classmethod
    def tearDownClass(cls):
        print("class down")

    def test_error(self):
        self.addCleanup(print, "second")
        self.addCleanup(print, "first", end="!\n")
        {}["k"]

    def test_failure(self):
        """Has a headline.

        And more."""
        self.assertEqual([1], [2])

    def test_passes(self):
        print(self.enterContext(contextlib.nullcontext(5)), self.id(), repr(self))

    @unittest.skip("why")
    def test_skipped(self):
        pass

    @unittest.skipUnless(True, "no")
    def test_skips_itself(self):
        self.skipTest("late")

    @unittest.expectedFailure
    def test_expected(self):
        self.fail()

    @unittest.expectedFailure
    def test_unexpected(self):
        pass

    def test_subtests(self):
        for i in range(4):
            with self.subTest("outer", i=i), self.subTest(j=-i):
                if i == 3:
                    self.skipTest("three")
                self.assertTrue(1 // i)


class BrokenFixture(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise OSError("no")

    def test_never(self):
        print("never")


class BrokenSetUp(unittest.TestCase):
    def setUp(self):
        self.addCleanup(int, "x")
        sys.exit(3)

    def runTest(self):
        print("never")


@unittest.skipIf(True, "whole class")
class Skipped(BrokenFixture):
    pass


class Waits(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.addAsyncCleanup(self.say, "async cleanup")
        self.value = await self.enterAsyncContext(contextlib.nullcontext(7))

    async def say(self, text):
        await asyncio.sleep(0)
        print(text)

    async def test_awaits(self):
        await self.say(self.value)


def show(stream):
    text = re.sub(r"\d\.\d+s", "0s", stream.getvalue())
    # CPython shows its own frames for a clean-up or a fixture of asyncio, and the script's whole path.
    print(re.sub(r'File ".*/', 'File "', text).replace("Traceback (most recent call last):\n", ""))


for options in {"verbosity": 2}, {}, {"failfast": True}, {"buffer": True, "verbosity": 0}:
    stream = io.StringIO()
    result = unittest.main(exit=False, testRunner=unittest.TextTestRunner(stream, **options)).result
    show(stream)
    print(result, result.wasSuccessful())

for argv in ["Outcomes.test_passes"], ["Outcomes.test_error", "-q"], ["Waits"], ["Outcomes.missing"], ["-k", "nothing"]:
    with contextlib.redirect_stderr(io.StringIO()):
        try:
            unittest.main(argv=["prog", *argv])
        except SystemExit as e:
            print(argv, int(e.code))

loader = unittest.TestLoader()
suite = unittest.TestSuite([loader.loadTestsFromTestCase(Waits), Outcomes("test_passes")])
print(suite, suite.countTestCases(), loader.getTestCaseNames(Outcomes))
suite.debug()
case = unittest.FunctionTestCase(setUpModule, tearDown=lambda: print("after"))
print(case, case.run(), Outcomes("test_error") == Outcomes("test_error"))
