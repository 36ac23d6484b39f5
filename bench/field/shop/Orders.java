package shop;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps the latest orders only, so that the database does not grow. */
final class Orders {
    public record Order(int number, String customer, long cents) {}

    private static final int KEPT = 1000;

    private final AtomicInteger last = new AtomicInteger();
    private final Database database;

    Orders(Database database) {
        this.database = database;
    }

    Order save(String customer, long cents) throws SQLException {
        Order order = new Order(last.incrementAndGet(), customer, cents);
        database.update("merge into orders values (?, ?, ?)", order.number() % KEPT, customer, cents);
        return order;
    }

    List<Order> of(String customer) throws SQLException {
        return database.query("select * from orders where customer = ?", row -> new Order(row.getInt(1), row.getString(2), row.getLong(3)), customer);
    }
}
