"""Raising, chaining and catching exceptions across calls, with finally and context managers."""
SCALE = 300000

class RecordError(Exception):
    def __init__(self, field, reason):
        super().__init__(f"{field}: {reason}")
        self.field = field

class OutOfRange(RecordError):
    pass

class Transaction:
    def __init__(self, counts):
        self.counts = counts

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        self.counts["committed" if kind is None else "undone"] += 1
        return kind is ZeroDivisionError

RECORDS = [{"age": "41"}, {"age": "n/a"}, {}, {"age": "212"}, {"age": "0"}, {"age": "7"}, {"age": None}]

def parse_age(record):
    try:
        age = int(record["age"])
    except KeyError:
        return 30
    except (TypeError, ValueError) as error:
        raise RecordError("age", "not a number") from error
    if age > 150:
        raise OutOfRange("age", "too large")
    return age

def premium(record, counts):
    try:
        return 9000 // parse_age(record)
    finally:
        counts["seen"] += 1

def main():
    seed = 32
    counts = {"seen": 0, "committed": 0, "undone": 0}
    total = letters = ranges = 0
    for _ in range(SCALE):
        seed = seed * 48271 % 2147483647
        try:
            with Transaction(counts):
                total += premium(RECORDS[seed % 7], counts)
        except OutOfRange as error:
            ranges += len(error.field)
        except RecordError as error:
            letters += len(str(error))
        else:
            total += 1
    print(counts, total, letters, ranges)

main()
