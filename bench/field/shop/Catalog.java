package shop;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

final class Catalog {
    public record Product(int id, String name, String category, long cents, int grams) {}

    private final Database database;

    Catalog(Database database) {
        this.database = database;
    }

    Product find(int id) throws SQLException {
        return database.query("select * from product where id = ?", Catalog::read, id).stream().findFirst().orElseThrow();
    }

    List<Product> inCategory(String category) throws SQLException {
        return database.query("select * from product where category = ? order by cents", Catalog::read, category);
    }

    private static Product read(ResultSet row) throws SQLException {
        return new Product(row.getInt(1), row.getString(2), row.getString(3), row.getLong(4), row.getInt(5));
    }
}
