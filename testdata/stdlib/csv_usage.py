import csv
import io

out = io.StringIO()
writer = csv.writer(out)
print(writer.writerow(["name", "note", "n"]))
writer.writerows([("José", 'said "hi", left', 1.5), ["Al", "two\nlines", None], []])
print(repr(out.getvalue()))
reader = csv.reader(io.StringIO(out.getvalue(), newline=""))
print([(row, reader.line_num) for row in reader])

records = csv.DictReader(["a,b", "", "1", "1,2,3,4"], restkey="more", restval="-")
print(records.fieldnames, list(records), records.line_num)
print(list(csv.DictReader(["1;2"], fieldnames=iter("xy"), delimiter=";")))

out = io.StringIO()
writer = csv.DictWriter(out, ["a", "b"], restval="?", extrasaction="ignore", dialect="unix")
writer.writeheader()
writer.writerows([{"a": 1}, {"b": 2, "c": 3}])
print(out.getvalue())


class Pipes(csv.excel):
    delimiter = "|"
    escapechar = "\\"
    quoting = csv.QUOTE_NONE


csv.register_dialect("pipes", Pipes, lineterminator="$")
out = io.StringIO()
csv.writer(out, "pipes").writerow(["a|b", '"'])
print(out.getvalue(), list(csv.reader(["a\\|b|c"], Pipes())), csv.get_dialect("pipes").escapechar, csv.list_dialects())
csv.unregister_dialect("pipes")

for sample in ["name;age\nAl;30\nBo;41\n", '"a b", "c"\n"d", "e ""f"""\n', "1\t2\n3\t4\n", "x|'y|z'|w\n1|'2'|3\n"]:
    dialect = csv.Sniffer().sniff(sample)
    print(repr(dialect.delimiter), dialect.quotechar, dialect.doublequote, dialect.skipinitialspace, csv.Sniffer().has_header(sample))
    print(list(csv.reader(sample.splitlines(), dialect)))

print(csv.field_size_limit(3), csv.field_size_limit())
try:
    list(csv.reader(["abcd"]))
except csv.Error as e:
    print(e)
