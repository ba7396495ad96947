"""Assemble noisy DNA reads into contigs with a de Bruijn graph."""
import collections
import random

SCALE = 55

K = 17
READ_LEN = 70
COVERAGE = 14
COMPLEMENT = str.maketrans("ACGT", "TGCA")


def revcomp(seq):
    return seq.translate(COMPLEMENT)[::-1]


def sequence_reads(genome, error_rate=0.005):
    for _ in range(len(genome) * COVERAGE // READ_LEN):
        start = random_source.randrange(len(genome) - READ_LEN)
        bases = list(genome[start:start + READ_LEN])
        for i in range(READ_LEN):
            if random_source.random() < error_rate:
                bases[i] = random_source.choice("ACGT")
        read = "".join(bases)
        yield read if random_source.random() < 0.5 else revcomp(read)


def solid_kmers(reads, min_count=3):
    counts = collections.defaultdict(int)
    for read in reads:
        for strand in (read, revcomp(read)):
            for i in range(len(strand) - K + 1):
                counts[strand[i:i + K]] += 1
    return {kmer: n for kmer, n in counts.items() if n >= min_count}


def extend(seq, kmers, used):
    # walk right until the graph forks, ends, or meets something already assembled
    while True:
        suffix = seq[-(K - 1):]
        options = [suffix + base for base in "ACGT" if suffix + base in kmers]
        if len(options) != 1 or options[0] in used:
            return seq
        used.update((options[0], revcomp(options[0])))
        seq += options[0][-1]


def assemble(kmers):
    used = set()
    contigs = []
    for kmer in kmers:
        if kmer not in used:
            used.update((kmer, revcomp(kmer)))
            contigs.append(extend(revcomp(extend(kmer, kmers, used)), kmers, used))
    return contigs


def n50(contigs):
    lengths = sorted(map(len, contigs), reverse=True)
    remaining = sum(lengths) / 2
    for length in lengths:
        remaining -= length
        if remaining <= 0:
            return length
    return 0


random_source = random.Random(1953)
n_contigs = n_exact = n_bases = n_gc = 0
n50s = []
for sample in range(SCALE):
    genome = "".join(random_source.choices("ACGT", weights=[3, 2, 2, 3], k=1200))
    contigs = assemble(solid_kmers(sequence_reads(genome)))
    n50s.append(n50(contigs))
    for contig in contigs:
        n_contigs += 1
        n_exact += contig in genome or revcomp(contig) in genome
        n_bases += len(contig)
        n_gc += contig.count("G") + contig.count("C")

print("contigs: %d (%d exact)" % (n_contigs, n_exact))
print("bases: %d, GC %.3f%%" % (n_bases, 100 * n_gc / n_bases))
print("mean N50: %.1f" % (sum(n50s) / len(n50s)))
