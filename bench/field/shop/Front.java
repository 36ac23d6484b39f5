package shop;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;
import java.util.NoSuchElementException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import tools.jackson.databind.ObjectMapper;

/** The shop's one servlet. With the property {@code churn}, each request runs on a new thread. */
public final class Front extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final boolean CHURNS = Boolean.getBoolean("churn");

    private final transient ObjectMapper json = new ObjectMapper();
    private final transient Database database = new Database();
    private final transient Catalog catalog = new Catalog(database);
    private final transient Orders orders = new Orders(database);
    private final transient Checkout checkout = new Checkout(catalog, orders, new Pricing());

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        FutureTask<Object> task = new FutureTask<>(() -> route(request));
        (CHURNS ? (Runnable) new Thread(task)::start : task).run();
        try {
            byte[] body = json.writeValueAsBytes(task.get());
            response.setContentType("application/json");
            response.setContentLength(body.length);
            response.getOutputStream().write(body);
        } catch (ExecutionException | InterruptedException failure) {
            if (!(failure.getCause() instanceof NoSuchElementException)) {
                throw new ServletException(failure);
            }
            response.setStatus(404);
            response.setContentLength(0);
        }
    }

    @Override
    public void destroy() {
        database.close();
        // Jackson is the container's, and its cache would keep this class loader.
        json.getTypeFactory().clearCache();
    }

    private Object route(HttpServletRequest request) throws IOException, SQLException {
        String[] path = request.getPathInfo().split("/");
        return switch (path[1]) {
            case "product" -> catalog.find(Integer.parseInt(path[2]));
            case "category" -> catalog.inCategory(path[2]);
            case "order" -> checkout.place(json.readValue(request.getInputStream(), Checkout.Basket.class));
            case "history" -> orders.of(path[2]);
            case "refund" -> checkout.refund(Integer.parseInt(path[2]));
            default -> Pricing.isFaulty = true;
        };
    }
}
