package shop;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.h2.jdbcx.JdbcConnectionPool;

final class Database {
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final JdbcConnectionPool pool = JdbcConnectionPool.create("jdbc:h2:mem:shop", "", "");

    Database() {
        try {
            update("create table if not exists product (id int primary key, name varchar, category varchar, cents bigint, grams int)");
            update("create index if not exists by_category on product (category)");
            update("merge into product select x, 'item ' || x, 'c' || mod(x, 100), 100 + mod(x * 7919, 9000), 50 + mod(x * 31, 2000) from system_range(1, 1000)");
            update("create table if not exists orders (slot int primary key, customer varchar, cents bigint)");
            update("create index if not exists by_customer on orders (customer)");
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    <T> List<T> query(String sql, Row<T> reader, Object key) throws SQLException {
        try (Connection connection = pool.getConnection(); PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setObject(1, key);
            List<T> rows = new ArrayList<>();
            for (ResultSet results = statement.executeQuery(); results.next(); ) {
                rows.add(reader.read(results));
            }
            return rows;
        }
    }

    void update(String sql, Object... values) throws SQLException {
        try (Connection connection = pool.getConnection(); PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.executeUpdate();
        }
    }

    void close() {
        pool.dispose();
    }
}
