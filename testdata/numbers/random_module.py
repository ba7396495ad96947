import random
from math import inf

B = 10**400
R = random.Random(1)


def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


show(
    lambda: R.seed([]),
    lambda: R.seed(1,2,3),
    lambda: R.random(1),
    lambda: R.getrandbits(-1),
    lambda: R.getrandbits(1.0),
    lambda: R.getrandbits(B),
    lambda: R.getrandbits(2**70),
    lambda: R.randbytes(-1),
    lambda: R.randrange(0),
    lambda: R.randrange(1,1),
    lambda: R.randrange(1,1,2),
    lambda: R.randrange(1,2,0),
    lambda: R.randrange(1,step=2),
    lambda: R.randrange(1.0),
    lambda: R.randrange(),
    lambda: R.randint(2,1),
    lambda: R.randint(1),
    lambda: R.randint(1.0,2),
    lambda: random.randint(1,2,3),
    lambda: R.choice([]),
    lambda: R.choice({1}),
    lambda: R.choice(1),
    lambda: R.choice(x=1),
    lambda: R.shuffle((1,2)),
    lambda: R.shuffle(1),
    lambda: R.sample({1},1),
    lambda: R.sample([1],2),
    lambda: R.sample([1],1.0),
    lambda: R.sample([1]*99,1.0),
    lambda: R.sample([1],1,counts=[1,2]),
    lambda: R.sample([1],1,counts=[1.0]),
    lambda: R.sample([1],1,counts=[-1]),
    lambda: R.sample([1],0,counts=[0]),
    lambda: R.sample([],0,counts=[]),
    lambda: R.choices([]),
    lambda: R.choices([],[]),
    lambda: R.choices([1],2),
    lambda: R.choices([1],2.0),
    lambda: R.choices([1],[1],cum_weights=[1]),
    lambda: R.choices([1],[1,2]),
    lambda: R.choices([1],[0]),
    lambda: R.choices([1],[inf]),
    lambda: R.choices([1],['a']),
    lambda: R.choices([1],k=1.0),
    lambda: R.choices([1],k=-1),
    lambda: R.choices([1],None,3),
    lambda: R.uniform('a',1),
    lambda: R.triangular(1,1,1),
    lambda: R.expovariate(0),
    lambda: R.gammavariate(0,1),
    lambda: R.betavariate(0,1),
    lambda: R.paretovariate(0),
    lambda: R.weibullvariate(1,0),
    lambda: R.binomialvariate(-1),
    lambda: R.binomialvariate(1,2),
    lambda: R.binomialvariate(5,1.0),
    lambda: R.binomialvariate(5.5,.3),
    lambda: R.setstate((1,)),
    lambda: R.setstate((3,[],None)),
    lambda: R.setstate((3,(),None)),
    lambda: R.setstate((3,(0,)*624+(625,),None)),
    lambda: R.setstate((3,(-1,)*625,None)),
    lambda: R.setstate((3,(1.0,)*625,None)),
    lambda: R.setstate((3,)),
    lambda: R.getstate()[::2],
    lambda: random.Random(1,2),
    lambda: random.Random(x=1).random(),
    lambda: random.SystemRandom().getstate(),
    lambda: R.lognormvariate(1000,1),
    lambda: R.gauss('a'),
)


class FromFloats(random.Random):
    def random(self):
        return 1 - super_random(self)


class FromBits(random.Random):
    def getrandbits(self, k):
        return super().getrandbits(k) >> 1


super_random = random.Random.random
for seed in (0, -42, B, 1.5, "café", b"bytes"):
    random.seed(seed)
    print(random.random(), random.getrandbits(100), random.randbytes(5))
for r in (random, FromFloats(7), FromBits(7)):
    cards = list(range(10))
    r.shuffle(cards)
    print(cards, r.randint(1, 6), r.randrange(100, 0, -7), r.randrange(2**52), r.choice("abc"))
    print(r.sample(range(10**6), 3), r.sample(cards, 7), r.sample("ab", 4, counts=[2, 3]))
    print(r.choices("abc", k=4), r.choices("abc", [1, 5, 2], k=4), r.choices("abc", cum_weights=[0.1, 0.2, 1]))
    print(r.uniform(1, 2), r.triangular(0, 10, 2), r.gauss(), r.gauss(5, 2), r.normalvariate(), r.lognormvariate(0, 1))
    print(r.expovariate(), r.vonmisesvariate(1, 4), r.paretovariate(3), r.weibullvariate(1, 2), r.betavariate(2, 3))
    print([r.gammavariate(a, 2) for a in (0.5, 1, 9)], [r.binomialvariate(n, 0.7) for n in (1, 10, 1000)])
state = random.getstate()
first = random.random()
random.setstate(state)
print(random.random() == first, 0 <= random.SystemRandom().random() < 1)
