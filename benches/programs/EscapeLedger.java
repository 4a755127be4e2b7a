// Validates transfers with result objects in place of exceptions. Results merge at every check, balances are carried
// around the loop, and only the rare refused transfer is kept.
public class EscapeLedger {
    static final int TRANSFERS = 4_000_000;

    record Money(long cents) {
        Money plus(Money o) { return new Money(cents + o.cents); }

        Money percent(int share) { return new Money(cents * share >> 7); }

        Money atLeast(Money floor) { return cents < floor.cents ? floor : this; }
    }

    record Transfer(int account, Money amount) {}

    record Result(Transfer transfer, Money fee, String fault) {}

    record Totals(Money moved, Money fees) {}

    record Refusal(Result result, Refusal earlier) {}

    static Refusal refusals;

    static Result check(Transfer transfer) {
        if (transfer.account() % 509 == 0) return new Result(transfer, new Money(0), "closed account");
        if (transfer.amount().cents() < 40) return new Result(transfer, new Money(0), "too small");
        return new Result(transfer, transfer.amount().percent(2).atLeast(new Money(25)), null);
    }

    static long round() {
        refusals = null;
        Totals totals = new Totals(new Money(0), new Money(0));
        int seed = 17;
        for (int i = 0; i < TRANSFERS; i++) {
            seed = seed * 1664525 + 1013904223;
            Result result = check(new Transfer(seed >>> 20, new Money(seed >>> 4 & 0xffff)));
            if (result.fault() == null) {
                totals = new Totals(totals.moved().plus(result.transfer().amount()), totals.fees().plus(result.fee()));
            } else {
                refusals = new Refusal(result, refusals);
            }
        }
        long sum = totals.moved().cents() * 31 + totals.fees().cents();
        for (Refusal r = refusals; r != null; r = r.earlier()) sum += r.result().fault().length();
        return sum;
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        long checksum = 0;
        for (int i = 0; i < rounds; i++) {
            long start = System.nanoTime();
            long result = round();
            long elapsed = System.nanoTime() - start;
            System.err.println("round " + i + " " + elapsed);
            if (i > 0 && result != checksum) throw new IllegalStateException("rounds disagree");
            checksum = result;
        }
        System.out.println("checksum " + checksum);
    }
}
