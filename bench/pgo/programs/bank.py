"""Accounts as dataclasses, with transfers that fail and a monthly statement."""
from dataclasses import dataclass, field
from enum import Enum

SCALE = 150000


class Kind(Enum):
    DEPOSIT = 1
    WITHDRAWAL = 2
    TRANSFER = 3


class InsufficientFunds(Exception):
    pass


@dataclass
class Entry:
    kind: Kind
    cents: int
    memo: str = ""


@dataclass
class Account:
    owner: str
    entries: list[Entry] = field(default_factory=list)
    _balance: int = 0

    @property
    def balance(self) -> int:
        return self._balance

    def post(self, kind: Kind, cents: int, memo: str = "") -> None:
        if self.balance + cents < 0:
            raise InsufficientFunds(f"{self.owner} lacks {-cents - self.balance} cents")
        self._balance += cents
        self.entries.append(Entry(kind, cents, memo))

    def close_month(self) -> str:
        totals = {kind.name: sum(e.cents for e in self.entries if e.kind is kind) for kind in Kind}
        self.entries.clear()
        return f"{self.owner:<10}" + " ".join(f"{name.lower()}={cents / 100:.2f}" for name, cents in totals.items())


accounts = [Account(f"owner{i}") for i in range(40)]
seed, refused, printed = 7, 0, 0
for step in range(SCALE):
    seed = seed * 48271 % 2147483647
    source, target, cents = accounts[seed % 40], accounts[seed // 40 % 40], seed % 9000
    try:
        if step % 3 == 0:
            source.post(Kind.DEPOSIT, cents)
        elif step % 3 == 1:
            source.post(Kind.WITHDRAWAL, -cents, memo="cash")
        else:
            source.post(Kind.TRANSFER, -cents, f"to {target.owner}")
            target.post(Kind.TRANSFER, cents, f"from {source.owner}")
    except InsufficientFunds:
        refused += 1
    if step % 2000 == 0:
        printed += sum(len(account.close_month()) for account in accounts)
print(refused, printed, max(accounts, key=lambda a: a.balance).owner)
