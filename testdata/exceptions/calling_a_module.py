import datetime
import math
import pprint
import time

for module in (datetime, math, pprint, time):
    try:
        module()
    except TypeError as e:
        print(e)
