package library;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;

@Entity
public class Book {
    @Id @GeneratedValue private Long id;
    private String title;
    @ManyToOne(fetch = FetchType.LAZY) private Author author;

    protected Book() {}

    Book(String title, Author author) {
        this.title = title;
        this.author = author;
    }

    public Long getId() { return id; }

    public String getTitle() { return title; }

    public Author getAuthor() { return author; }

    /** An agent that ran this would load the proxy. */
    public String getAuthorName() { return author.getName(); }
}
