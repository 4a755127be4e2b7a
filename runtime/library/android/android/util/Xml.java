package android.util;

import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;
import org.xmlpull.v1.XmlPullParserFactory;

public class Xml {
    private Xml() {}

    /** Unlike the factory's, this parser starts with namespaces on. */
    public static XmlPullParser newPullParser() {
        try {
            XmlPullParser parser = XmlPullParserFactory.newInstance().newPullParser();
            parser.setFeature(XmlPullParser.FEATURE_PROCESS_NAMESPACES, true);
            parser.setFeature(XmlPullParser.FEATURE_PROCESS_DOCDECL, true);
            return parser;
        } catch (XmlPullParserException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
