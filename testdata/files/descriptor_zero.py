# flags: --scratch-files
read = open(0).readline
print(read(), read().split(), repr(read()))
