package library;

import jakarta.persistence.EntityManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Transactional
public class Shelf {
    private final EntityManager entities;

    public Shelf(EntityManager entities) { this.entities = entities; }

    @PostMapping("/authors/{name}")
    public long add(@PathVariable("name") String name) {
        Author author = new Author(name);
        entities.persist(author);
        entities.persist(new Book("The life of " + name, author));
        return author.getId();
    }

    @GetMapping("/books/{id}")
    public String book(@PathVariable("id") long id) {
        Book book = entities.find(Book.class, id);
        return Labels.of(book, book.getAuthor()) + (id % 2 == 0 ? ", by " + book.getAuthorName() : "");
    }

    @GetMapping("/authors/{id}")
    public String author(@PathVariable("id") long id) {
        Author author = entities.find(Author.class, id);
        return Labels.of(author, author.getBooks()) + (id % 2 == 0 ? ", wrote " + author.getBookCount() : "");
    }
}
