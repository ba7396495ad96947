"""Keyword arguments, defaults, keyword-only parameters, and packing and unpacking with * and **."""
SCALE = 170000

class Query:
    def __init__(self, table, *, limit=10, offset=0, descending=False):
        self.table = table
        self.limit = limit
        self.offset = offset
        self.descending = descending

    def page(self, number=1, *, size=None):
        size = size or self.limit
        return Query(self.table, limit=size, offset=size * (number - 1), descending=self.descending)

def price(amount, /, quantity=1, *, tax=20, discount=0, shipping=499):
    return amount * quantity * (100 + tax - discount) // 100 + shipping

def request(method, path, *segments, timeout=30, **headers):
    return len(method) + len(path) + len(segments) + timeout + len(headers)

def get(path, *segments, **options):
    return request("GET", path, *segments, accept="json", **options)

def main():
    seed = 35
    cents = weight = rows = 0
    terms = {"tax": 5, "shipping": 0}
    for i in range(SCALE):
        seed = seed * 48271 % 2147483647
        amount = seed % 5000
        cents += price(amount) + price(amount, quantity=3, discount=i % 15) + price(amount, 2, **terms)
        weight += get("/users", i, "orders", timeout=seed % 9, token="t") + request(path="/", method="HEAD")
        query = Query("orders", descending=i % 2 == 0, limit=25).page(number=seed % 7 + 1, size=seed % 3 * 10)
        rows += query.offset + max(query.limit, -30, key=abs) + dict(terms, tax=i)["tax"]
    print(cents, weight, rows)

main()
