package library;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;

@Entity
public class Author {
    @Id @GeneratedValue private Long id;
    private String name;
    @OneToMany(mappedBy = "author") private List<Book> books = new ArrayList<>();

    protected Author() {}

    Author(String name) { this.name = name; }

    public Long getId() { return id; }

    public String getName() { return name; }

    public List<Book> getBooks() { return books; }

    /** An agent that ran this would load the lazy collection. */
    public int getBookCount() { return books.size(); }
}
