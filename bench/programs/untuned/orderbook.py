"""Match a stream of limit orders and cancellations on a small commodity exchange."""
import heapq
import random
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum

SCALE = 110000


class Side(Enum):
    BUY = "buy"
    SELL = "sell"

    @property
    def opposite(self) -> "Side":
        return Side.SELL if self is Side.BUY else Side.BUY


@dataclass
class Order:
    number: int
    side: Side
    price: int
    quantity: int
    cancelled: bool = False

    def accepts(self, price: int) -> bool:
        return price <= self.price if self.side is Side.BUY else price >= self.price


@dataclass
class Book:
    last_price: int
    volume: int = 0
    turnover: int = 0
    queues: dict[Side, list] = field(default_factory=lambda: defaultdict(list))
    live: dict[int, Order] = field(default_factory=dict)

    def best(self, side: Side) -> Order | None:
        queue = self.queues[side]
        while queue:
            order = queue[0][-1]
            if order.quantity and not order.cancelled:
                return order
            heapq.heappop(queue)
        return None

    def submit(self, order: Order) -> None:
        while order.quantity:
            resting = self.best(order.side.opposite)
            if resting is None or not order.accepts(resting.price):
                rank = -order.price if order.side is Side.BUY else order.price
                heapq.heappush(self.queues[order.side], (rank, order.number, order))
                self.live[order.number] = order
                return
            filled = min(order.quantity, resting.quantity)
            order.quantity -= filled
            resting.quantity -= filled
            self.volume += filled
            self.turnover += filled * resting.price
            self.last_price = resting.price
            if not resting.quantity:
                del self.live[resting.number]

    def cancel(self, number: int) -> None:
        self.live.pop(number).cancelled = True


def main() -> None:
    rng = random.Random(31)
    books = {"COCOA": Book(8200), "WHEAT": Book(5900), "ZINC": Book(27000)}
    symbols = list(books)
    rejected = 0
    for number in range(SCALE):
        book = books[rng.choice(symbols)]
        if rng.random() < 0.2:
            try:
                book.cancel(number - rng.randint(1, 30))
            except KeyError:
                rejected += 1
            continue
        side = Side.BUY if rng.random() < 0.5 else Side.SELL
        price = book.last_price + round(rng.gauss(0, 6))
        book.submit(Order(number, side, price, quantity=rng.randint(1, 40) * 5))
    for symbol, book in books.items():
        average = book.turnover / book.volume / 100
        print(f"{symbol:<6} volume {book.volume:>10,} vwap {average:8.3f} open {len(book.live)}")
    print(f"{rejected} cancellations rejected")


if __name__ == "__main__":
    main()
