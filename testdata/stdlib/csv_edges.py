import csv
from io import StringIO


def read(lines, **options):
    return list(csv.reader(lines, **options))


def write(row, **options):
    out = StringIO()
    csv.writer(out, **options).writerow(row)
    return out.getvalue()


cases = [
    lambda: read(1),
    lambda: read([1]),
    lambda: read(['a\nb']),
    lambda: read(['"a"b'], strict=True),
    lambda: read(['"a'], strict=True),
    lambda: read(['"a']),
    lambda: read(['a\\'], escapechar='\\'),
    lambda: read(['a' * 200000]),
    lambda: read(['a'], quoting=2),
    lambda: read([',"",1'], quoting=4),
    lambda: read([',"",1'], quoting=5),
    lambda: read([''], delimiter=''),
    lambda: read([''], delimiter='ab'),
    lambda: read([''], delimiter=1),
    lambda: read([''], delimiter=None),
    lambda: read([''], quotechar=''),
    lambda: read([''], quotechar=1),
    lambda: read([''], escapechar='ab'),
    lambda: read([''], quoting=9),
    lambda: read([''], quoting='a'),
    lambda: read([''], quotechar=None, quoting=1),
    lambda: csv.reader([], quotechar=None).dialect.quoting,
    lambda: read([''], lineterminator=1),
    lambda: read([''], lineterminator=None),
    lambda: read([''], delimiter='\n'),
    lambda: read([''], delimiter='"'),
    lambda: read([''], escapechar=','),
    lambda: read([''], escapechar='"'),
    lambda: read([''], quotechar=' ', skipinitialspace=True),
    lambda: read([''], lineterminator=','),
    lambda: read([''], foo=1),
    lambda: read([''], dialect='x'),
    lambda: read([''], dialect=1),
    lambda: csv.writer(1),
    lambda: write(1),
    lambda: write(['']),
    lambda: write([None]),
    lambda: write([''], quoting=3),
    lambda: write([None], quoting=4),
    lambda: write([','], quoting=3),
    lambda: write(['"'], doublequote=False),
    lambda: write(['"\\,'], escapechar='\\'),
    lambda: write(['"'], escapechar='\\', doublequote=False),
    lambda: write(['', None, ' a'], delimiter=' ', skipinitialspace=True),
    lambda: write(['', ''], delimiter=' ', skipinitialspace=True, quoting=3),
    lambda: write([1, 'a', None, 1.5, True, b'a', 1j], quoting=2),
    lambda: write([1, 'a', None], quoting=4),
    lambda: write([1, 'a', None], quoting=5),
    lambda: write(['a\rb'], lineterminator='!'),
    lambda: csv.DictWriter(StringIO(), ['a'], extrasaction='x'),
    lambda: csv.DictWriter(StringIO(), ['a']).writerow([1]),
    lambda: csv.DictReader(),
    lambda: csv.field_size_limit('a'),
    lambda: csv.register_dialect(1),
    lambda: csv.unregister_dialect('x'),
    lambda: csv.list_dialects(),
    lambda: csv.Dialect(),
    lambda: csv.Sniffer().sniff(''),
    lambda: csv.Sniffer().preferred,
]
for number, case in enumerate(cases):
    try:
        print(number, ascii(case()))
    except Exception as e:
        print(number, type(e).__name__, e)
