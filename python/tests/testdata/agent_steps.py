# Steps as an agent writes them. They run in order, in one executor, and SALES is the text of a CSV file.

# %% read a CSV
import io
import pandas as pd
df = pd.read_csv(io.StringIO(SALES), parse_dates=["date"])
print(df.head(3))
print(df.shape, list(df.columns), len(df))
# %% describe
print(df.dtypes)
print(df.describe().round(2))
print(df.isna().sum().to_dict())
# %% filter
big = df[(df["units"] > 3) & ~(df.region == "West")]
print(big[["region", "units"]].to_string(index=False))
# %% a new column
df["revenue"] = df["units"] * df["price"].fillna(0)
total = df["revenue"].sum()
print(total, [total], f"{total:,.2f}", round(total, 1), int(total), total > 100)
# %% group
by_region = df.groupby("region")["revenue"].agg(["sum", "mean", "count"])
print(by_region.sort_values("sum", ascending=False))
print(by_region["sum"].idxmax())
# %% apply a lambda
df["size"] = df["units"].apply(lambda n: "large" if n >= 5 else "small")
print(df["size"].value_counts().to_dict())
# %% apply over rows
def label(row):
    return row["region"][0] + str(row["units"])
print(df.apply(label, axis=1).tolist())
# %% iterate over rows
for i, row in df.head(2).iterrows():
    print(i, row["product"], row["units"] + 1)
for row in df.tail(2).itertuples(index=False):
    print(row.region, row.units, row[2])
# %% iterate over groups
for name, group in df.groupby("product"):
    print(name, len(group), group["revenue"].max())
# %% loc and iloc
print(df.loc[2:3, ["region", "price"]])
print(df.iloc[0, 1], df.iloc[-1]["units"], df.iloc[::3, 3].tolist())
df.loc[df["price"].isna(), "price"] = 1.5
print(df.at[4, "price"])
# %% pivot
print(df.pivot_table(index="region", columns="product", values="units", aggfunc="sum", fill_value=0))
# %% merge
managers = pd.DataFrame({"region": ["East", "West", "North"], "manager": ["Ann", "Bo", "Cy"]})
merged = df.merge(managers, on="region", how="left")
print(merged.groupby("manager").size().to_dict(), pd.concat([managers, managers]).shape)
# %% text methods
print(df["product"].str.upper().unique().tolist(), df["product"].str.contains("^p", regex=True).sum())
print(df["product"].apply(len).max(), df["units"].astype(str).tolist()[:3])
# %% dates
first = df["date"].min()
print(first, first.year, first.strftime("%b %d"), (df["date"].max() - first).days)
print(df.groupby(df["date"].dt.month)["units"].sum().to_dict())
# %% dates of the script's
from datetime import datetime, timedelta
print(len(df[df["date"] >= datetime(2024, 2, 1)]), first + timedelta(days=2), first < datetime(2025, 1, 1))
# %% records
records = df[["region", "units"]].to_dict("records")
print(records[:2], sorted(records, key=lambda r: -r["units"])[0])
# %% query
print(df.query("units > 4 and region != 'East'")["product"].tolist(), df.eval("units * 2").sum())
# %% errors
try:
    df.drop(columns="missing")
except KeyError as e:
    print("no column", e)
try:
    pd.read_csv(io.StringIO(""))
except pd.errors.EmptyDataError as e:
    print("empty:", e)
# %% write a CSV
out = io.StringIO()
df[["region", "units"]].head(2).to_csv(out, index=False)
print(out.getvalue(), df.head(1).to_json(orient="records", date_format="iso"))
# %% windows and bins
print(df["units"].rolling(2).mean().dropna().tolist(), df["units"].cumsum().iloc[-1])
print(pd.cut(df["units"], bins=[0, 3, 10], labels=["low", "high"]).value_counts().sort_index())
# %% change in place
copy = df.copy()
copy.rename(columns={"units": "n"}, inplace=True)
del copy["size"]
copy.columns = [c.title() for c in copy.columns]
copy["N"] += 1
print(copy.columns.tolist(), "N" in copy, copy["N"].tolist())
# %% arrays
import numpy as np
a = np.arange(12).reshape(3, 4)
print(a, a.shape, a.dtype, a.T[1], a[1:, ::2], a[..., -1], a[:, None, 0].shape)
# %% arithmetic
print(2 * a - 1, a.dot(a.T), -a[0], 1 / (a[0] + 1), a % 3 == 0, a[0] ** 2)
# %% statistics
x = np.array([2.5, 4.0, 1.5, 8.0])
print(x.mean(), np.std(x), np.median(x), np.percentile(x, [25, 75]), x.argmax(), [x.min(), x.max()])
# %% masks
y = x.copy()
y[y > 3] = 0
print(y, np.where(x > 2, "big", "small"), (x > 2).any(), np.count_nonzero(y))
# %% linear algebra
m = np.array([[3, 1], [1, 2]], dtype=float)
values, vectors = np.linalg.eigh(m)
print(np.linalg.solve(m, [9, 8]), np.round(values, 3), round(float(np.linalg.det(m)), 6))
# %% a singular matrix
try:
    np.linalg.inv(np.zeros((2, 2)))
except np.linalg.LinAlgError as e:
    print(e)
# %% random numbers
rng = np.random.default_rng(0)
np.random.seed(1)
order = [1, 2, 3, 4, 5]
np.random.shuffle(order)
print(rng.integers(0, 10, size=4), np.random.rand(2).round(3), order)
# %% scalars
import math
k = a.sum()
names = ["a", "b", "c", "d"]
print(names[x.argmin()], list(range(a[0, 2])), math.sqrt(k), sum(x), sorted(x)[:2], max(a[1]), k // 7, isinstance(x[0], float))
# %% fit a line
slope, intercept = np.polyfit([1, 2, 3], [2.0, 4.1, 5.9], 1)
print(f"y = {slope:.2f}x + {intercept:.2f}", np.corrcoef([1, 2, 3], [2, 4, 7])[0, 1].round(4))
# %% loops over arrays
print([int(v) for v in np.unique([3, 1, 3])], {str(k): int(n) for k, n in zip(*np.unique(["a", "b", "a"], return_counts=True))})
for i, line in enumerate(a):
    print(i, line.tolist())
# %% vectorize
print(np.vectorize(lambda v: v * v + 1)(a[0]), np.apply_along_axis(lambda r: r.sum(), 1, a), np.isnan(np.nan), np.pi)
# %% solve
import sympy as sp
s, t = sp.symbols("s t")
print(sp.solve(s**2 - 5 * s + 6, s), sp.solve([sp.Eq(s + t, 3), sp.Eq(s - t, 1)], [s, t]))
# %% calculus
f = sp.sin(s) * sp.exp(s)
print(sp.diff(f, s), sp.integrate(s**2, (s, 0, 3)), sp.limit(sp.sin(s) / s, s, 0), sp.series(sp.cos(s), s, 0, 5))
# %% simplify
print(sp.expand((s + 1) ** 3), sp.factor(s**2 - 1), sp.simplify((s**2 - 1) / (s - 1)), sp.latex(s**2 / 2))
# %% exact numbers
r = sp.Rational(1, 3) + sp.Rational(1, 6)
print(r, float(r), sp.sqrt(8), sp.pi.evalf(20), r == sp.Rational(1, 2), r > 0, f.subs(s, 0))
# %% matrices
M = sp.Matrix([[1, 2], [3, 4]])
print(M.det(), M.inv(), M * M, M[0, 1], sp.Matrix([[2, 0], [0, 3]]).eigenvals())
# %% number theory
from sympy import factorint, isprime, primerange
print(factorint(360), isprime(97), list(primerange(1, 30)))
# %% expressions from text
expr = sp.sympify("s**2 + 2*s + 1")
g = sp.lambdify(s, expr, "numpy")
print(expr.subs({s: 2}), g(np.array([0, 1])), sp.solve("u - 4"), expr.free_symbols)
# %% a differential equation
h = sp.Function("h")
print(sp.dsolve(h(t).diff(t) - h(t), h(t)), sp.summation(1 / s**2, (s, 1, sp.oo)))
# %% parse a page
from bs4 import BeautifulSoup
soup = BeautifulSoup("""<html><head><title>Shop</title></head><body><h1 class="top main">Fruit</h1><h2>Prices</h2>
<a href="/a" id="one">Apples</a> <a href="/p">Pears</a><script>x()</script>
<table><tr><th>name</th><th>kg</th></tr><tr><td>fig</td><td> 3 </td></tr><tr><td>kiwi</td><td>5</td></tr></table></body></html>""", "html.parser")
print(soup.title.string, soup.h1.text, soup.find("a")["href"], soup.find("nothing") is None)
# %% links
links = soup.find_all("a", href=True)
print(len(links), [(link.get_text(), link.get("href")) for link in links], links[0].attrs)
# %% a table
rows = [[cell.get_text(strip=True) for cell in tr.find_all(["td", "th"])] for tr in soup.select("table tr")]
print(pd.DataFrame(rows[1:], columns=rows[0]))
# %% search by pattern and function
import re
print([tag.name for tag in soup.find_all(re.compile("^h[1-6]$"))], soup.find(lambda tag: tag.has_attr("id")))
print(soup.find(string=re.compile("Pe")).parent.name, " ".join(soup.h1["class"]))
# %% change the page
for tag in soup(["script", "table"]):
    tag.decompose()
soup.h1["class"].append("new")
soup.a["href"] = "/b"
print(soup.h1, soup.a, list(soup.stripped_strings))
# %% draw
from PIL import Image, ImageDraw
image = Image.new("RGB", (40, 20), "white")
ImageDraw.Draw(image).rectangle([0, 0, 9, 9], fill=(255, 0, 0))
print(image.size, image.mode, image.getpixel((1, 1)), sorted(image.getcolors()))
# %% transform
small = image.resize((4, 2), Image.Resampling.NEAREST).convert("L").rotate(180)
print(small.size, small.tobytes(), small.point(lambda v: 255 if v > 100 else 0).histogram()[0])
# %% save and open
buffer = io.BytesIO()
image.save(buffer, format="PNG")
with Image.open(io.BytesIO(buffer.getvalue())) as again:
    print(buffer.getvalue()[:4], again.format, again.getpixel((30, 5)))
# %% pixels
pixels = image.load()
pixels[0, 0] = (1, 2, 3)
print(pixels[0, 0], np.array(image).shape, Image.fromarray(np.zeros((2, 3), dtype=np.uint8)).size)
# %% filters
from PIL import ImageFilter, ImageOps
print(ImageOps.invert(image).getpixel((20, 15)), image.filter(ImageFilter.BLUR).crop((5, 5, 15, 10)).size)
