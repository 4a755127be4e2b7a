import android.graphics.Color;
import android.net.Uri;
import android.util.*;
import java.io.*;
import java.util.*;
import java.util.concurrent.Callable;
import org.json.*;
import org.xmlpull.v1.*;

/** The classes that need no device. Values.out is what HotSpot prints with Robolectric's android-all for Android 14. */
public class Values {
    public static void main(String[] arguments) throws Exception {
        uris();
        json();
        xml();
        collections();
    }

    static void uris() {
        for (String text : List.of("", "https://me:pw@ex%61mple.org:8080/a//b%20c/?q=x+y%2B&flag&q=2&k%20=#f%41",
                "mailto:a@b?q=1",
                "/only/path", "a/b?q=http://c", "file:///tmp/x", "http://[::1]:80", "http://[::1]", "http://h\\@e/",
                "HTTP://h",
                "//host?q", "x:", "#a:b")) {
            Uri uri = Uri.parse(text);
            print(uri.getScheme(), uri.getSchemeSpecificPart(), uri.getUserInfo(), uri.getHost(), uri.getPort(),
                    uri.getPath(), uri.getPathSegments(), uri.getLastPathSegment(), uri.getQuery(), uri.getFragment(),
                    uri.isOpaque());
            attempt(() -> Arrays.asList(uri.getQueryParameter("q"), uri.getQueryParameters("q"),
                    uri.getQueryParameterNames()));
            attempt(() -> uri.buildUpon().appendPath("n w").appendQueryParameter("a&", "=").build());
        }
        print(Uri.encode("a b/\u00e9\ud83d\ude00~*", "/"), Uri.fromParts("tel", "+1 2", "x"),
                Uri.fromFile(new File("/a b")));
        for (String text : List.of("%C3%A9+", "%", "a%4", "%zz1", "%4g1", "%C3x")) {
            print(Uri.decode(text).chars().boxed().toList());
        }
        print(new Uri.Builder().scheme("s").authority("h:1").path("p q").fragment("").build());
    }

    static void json() throws JSONException {
        for (String text : List.of("{b:1,'a'=>[1,,2,];c=/* x */null # y\n}",
                "[010,0x1F,09,1e2,1.0,-0,3000000000,TRUE,word,1f]", "[]",
                "[,]", "\"\\u0041\\n\\q/\"", "", "{", "[", "[1 2]", "{1:2}", "{a}", "{a:1,}", "'open", "\"\\u00zz\"",
                "/* open", "{a:NaN}")) {
            attempt(() -> new JSONTokener(text).nextValue());
        }
        JSONObject object = new JSONObject("{n:'12.7',t:'TRUE',z:null,o:{},a:[[],{k:-0.0}],s:'</\\t\\u0001'}");
        print(object.getInt("n"), object.getBoolean("t"), object.getString("z"), object.isNull("z"),
                object.optInt("t", 4),
                object.optDouble("absent"), object.optString("absent"), object.names());
        attempt(() -> object.get("absent"));
        attempt(() -> object.getLong("t"));
        attempt(() -> object.getJSONArray("o"));
        attempt(() -> object.getJSONArray("a").getString(2));
        attempt(() -> new JSONObject("[1]"));
        attempt(() -> object.put("x", Double.NaN));
        attempt(() -> object.accumulate("n", 2.5f).accumulate("n", 1e20).put("t", (Object) null).toString(2));
        attempt(() -> new JSONArray(Arrays.asList(new int[] {1}, Map.of("k", 'c'), null, new Values())).put(5,
                true).join("|"));
        attempt(() -> new JSONStringer().object().key("k").array().value(1).endArray().endObject());
        attempt(() -> new JSONStringer().object().value(1));
    }

    static void xml() throws Exception {
        String document = "<?xml version='1.0' encoding='ISO-8859-1'?>\n<!DOCTYPE r>\n"
                + "<r xmlns='d' xmlns:p='u' p:a='1\n&lt;' b=\"2\">"
                + "x<!-- c -->&#x41;<![CDATA[<&]]>\r\n\u00e9<p:e/><t>in</t></r>\n";
        for (boolean hasNamespaces : new boolean[] {false, true}) {
            XmlPullParser parser = parser(document, hasNamespaces);
            while (parser.next() != XmlPullParser.END_DOCUMENT) {
                print(parser.getEventType(), parser.getDepth(), parser.getLineNumber(), parser.getNamespace(),
                parser.getPrefix(),
                        parser.getName(), Uri.encode(parser.getText()), parser.getAttributeCount(),
                        parser.getAttributeValue(null, "b"));
                for (int i = 0; i < parser.getAttributeCount(); i++) {
                    print(parser.getAttributeNamespace(i), parser.getAttributeName(i), parser.getAttributeValue(i));
                }
            }
        }
        for (String text : List.of("<a> <b>t</b></a>", "<a><b/></a>", "<a><b></a>", "<a><b>&no;</b></a>",
                "<a><q:b/></a>", "<a><b c></b></a>",
                "<a>t<b/></a>", "<a><b>t", "t<a><b/></a>")) {
            try {
                XmlPullParser parser = parser(text, true);
                print(parser.nextTag(), parser.nextTag(), parser.nextText(), parser.nextTag(), parser.next());
            } catch (XmlPullParserException malformed) {
                print("rejected", text);
            }
        }
    }

    static XmlPullParser parser(String text, boolean hasNamespaces) throws Exception {
        XmlPullParserFactory factory = XmlPullParserFactory.newInstance();
        factory.setNamespaceAware(hasNamespaces);
        XmlPullParser parser = factory.newPullParser();
        parser.setInput(new ByteArrayInputStream(text.getBytes("ISO-8859-1")), null);
        return parser;
    }

    static void collections() {
        SparseArray<String> sparse = new SparseArray<>(0);
        ArrayMap<String, Integer> map = new ArrayMap<>();
        for (String key : List.of("zebra", "BB", "Aa", "a", "polygenelubricants")) map.put(key, key.length());
        map.remove("a");
        print(map, map.indexOfKey("Aa"), map.get("BB"), sparse, sparse.get(1, "none"), sparse.indexOfKey(1));
        print(Color.parseColor("#80ff0001"), Color.parseColor("#00ff00"), Color.parseColor("Teal"),
                Pair.create(1, null));
        attempt(() -> Color.parseColor("#fff"));
    }

    static void attempt(Callable<?> action) {
        try {
            print(action.call());
        } catch (Exception thrown) {
            print(thrown);
        }
    }

    static void print(Object... values) { System.out.println(Arrays.toString(values)); }
}
