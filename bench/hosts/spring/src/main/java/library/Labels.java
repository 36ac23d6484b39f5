package library;

import java.util.List;
import org.hibernate.Hibernate;

/** The border that proxies and lazy collections cross. They must still be unloaded behind it. */
final class Labels {
    private Labels() {}

    static String of(Book book, Author author) {
        return book.getTitle() + ", author loaded: " + Hibernate.isInitialized(author);
    }

    static String of(Author author, List<Book> books) {
        return author.getName() + ", books loaded: " + Hibernate.isInitialized(books);
    }
}
