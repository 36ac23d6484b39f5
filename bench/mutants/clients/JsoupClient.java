import org.jsoup.Jsoup;
import org.jsoup.nodes.*;
import org.jsoup.safety.Safelist;
import org.jsoup.select.*;

/** Scrapes, edits, walks and cleans untidy pages. */
public final class JsoupClient {
    private JsoupClient() {}

    public static void main(String[] args) {
        Workload.run(args, 8, JsoupClient::scrape, JsoupClient::edit, JsoupClient::clean);
    }

    private static String body() {
        StringBuilder html = new StringBuilder("<div id=main class='wide news'><h1>" + Workload.phrase() + "</h1>");
        for (int part = 2 + Workload.below(4); part > 0; part--) {
            html.append(Workload.oneOf(
                    "<p>One <b>bold <i>claim</b> too</i> &amp; more &#169;",
                    "<ul><li>first<li class=last>" + Workload.phrase() + "</ul>",
                    "<table><tr><td>" + Workload.below(90) + "<td>kg</table>",
                    "<p><a href='../item?id=" + Workload.below(40) + "' onclick=\"go()\">see</a><br>below</p>",
                    "<!-- advert --><script>var a = 1 < 2;</script><img src=/logo.png alt=Logo>"));
        }
        return html + "</div>";
    }

    private static Document page() {
        return Jsoup.parse("<!doctype html><title> Page " + Workload.below(30) + "</title>" + body(),
                "https://example.org/shop/index.html");
    }

    private static void scrape() {
        Document page = page();
        Workload.see(page.title());
        Workload.see(page.body().text());
        for (Element link : page.select("a[href]")) {
            Workload.see(link.absUrl("href"));
        }
        for (Element found : page.select(Workload.oneOf("div > p", "li.last, td", "#main :contains(bold)", "h1 + *"))) {
            Workload.see(found.tagName());
            Workload.see(found.ownText());
            Workload.see(found.elementSiblingIndex());
        }
        page.body().traverse((node, depth) -> Workload.see(node.nodeName() + depth));
    }

    private static void edit() {
        Document page = page();
        Element main = page.getElementById("main");
        main.removeClass("wide").addClass(Workload.oneOf("news", "old")).attr("data-rank", "" + Workload.below(9));
        main.appendElement("footer").text(Workload.phrase());
        main.child(0).wrap("<header></header>");
        Elements removed = main.select("script, li:first-child").remove();
        Workload.see(removed.size());
        Workload.see(main.hasClass("old"));
        Workload.see(main.clone().prepend("<hr>").childrenSize());
        Workload.see(page.outerHtml());
    }

    private static void clean() {
        Workload.see(Jsoup.clean(body(), "https://example.org/", Safelist.basic()));
    }
}
