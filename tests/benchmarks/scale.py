"""A province: 500,000 sites over ten years, beside 50,000."""

from tests.benchmarks.inputs import FOLDER, PRODUCT, invented, timed

if __name__ == "__main__":
    times = []
    for sites in (50_000, 500_000):
        folder = invented(sites, 10, whole=False)
        seconds, memory = timed(*PRODUCT, "rank", folder, "--out", FOLDER / "out.xlsx")
        times.append(seconds)
        print(f"{sites:,} sites: {seconds:.1f} s ({seconds / times[0]:.1f}x), {memory:.2f} GiB")
