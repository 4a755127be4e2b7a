import java.sql.*;
import java.util.Random;

/** Fills a database in memory, and joins and groups its tables. */
public class H2Ledger {
    static long round() throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:h2:mem:")) {
            Statement statement = database.createStatement();
            statement.execute("create table account(id int primary key, town int) as select x, mod(x, 17) from system_range(0, 499)");
            statement.execute("create table posting(id int primary key, account int references account, cents bigint)");
            PreparedStatement insert = database.prepareStatement("insert into posting values(?, ?, ?)");
            Random random = new Random(5);
            for (int id = 0; id < 20_000; id++) {
                insert.setInt(1, id);
                insert.setInt(2, random.nextInt(500));
                insert.setLong(3, random.nextInt(100_000));
                insert.execute();
            }
            PreparedStatement query = database.prepareStatement("select town, sum(cents) from posting p "
                    + "join account a on a.id = p.account where cents > ? group by town order by town");
            long sum = 0;
            for (int least = 0; least < 100_000; least += 12_500) {
                query.setInt(1, least);
                for (ResultSet rows = query.executeQuery(); rows.next(); ) sum = 31 * sum + rows.getLong(2);
            }
            return sum;
        }
    }

    public static void main(String[] args) throws Exception {
        long checksum = 0;
        for (int round = 0, rounds = Integer.parseInt(args[0]); round < rounds; round++) {
            long start = System.nanoTime();
            checksum = round();
            System.err.println("round " + round + " " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }
}
