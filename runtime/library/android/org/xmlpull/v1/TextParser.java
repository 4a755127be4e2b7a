package org.xmlpull.v1;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jdk.internal.core.Refusal;

/** A pull parser for XML text. It takes in the whole input at once. */
final class TextParser implements XmlPullParser {
    private record Name(String namespace, String prefix, String local) {}
    private record Attribute(Name name, String value) {}
    private record Element(String written, Name name, Map<String, String> namespaces, Element parent, int depth) {}

    private static final Element DOCUMENT = new Element(null, null,
            Map.of("", NO_NAMESPACE, "xml", "http://www.w3.org/XML/1998/namespace"), null, 0);

    private XmlScanner in = new XmlScanner(this, "");
    private boolean hasNamespaces;
    private int event;
    /** The innermost open element. It stays for its own end tag. */
    private Element element = DOCUMENT;
    private boolean isEmptyTag;
    /** Those of the latest start tag, until more is read. */
    private List<Attribute> attributes;
    private String text;

    public void setFeature(String name, boolean state) {
        if (name.equals(FEATURE_PROCESS_NAMESPACES)) hasNamespaces = state;
        // The scanner refuses the declarations that this feature is about, where it meets them.
        else if (state && !name.equals(FEATURE_PROCESS_DOCDECL)) throw Refusal.of("the XML feature " + name);
    }

    public boolean getFeature(String name) { return hasNamespaces && name.equals(FEATURE_PROCESS_NAMESPACES); }
    public void defineEntityReplacementText(String name, String text) { in.entities.put(name, text); }

    public void setInput(Reader reader) throws XmlPullParserException {
        StringWriter document = new StringWriter();
        try {
            if (reader != null) reader.transferTo(document);
        } catch (IOException failure) {
            throw new XmlPullParserException("Invalid stream", this, failure);
        }
        in = new XmlScanner(this, document.toString());
        event = START_DOCUMENT;
        element = DOCUMENT;
        isEmptyTag = false;
        attributes = null;
        text = null;
    }

    public void setInput(InputStream stream, String encoding) throws XmlPullParserException {
        if (stream == null) throw new IllegalArgumentException("is == null");
        try {
            setInput(new StringReader(XmlScanner.decode(stream.readAllBytes(), encoding)));
        } catch (IOException failure) {
            throw new XmlPullParserException("Invalid stream or encoding: " + failure, this, failure);
        }
    }

    public int next() throws XmlPullParserException {
        if (event == END_TAG) element = element.parent;
        if (isEmptyTag) {
            isEmptyTag = false;
            return event = END_TAG;
        }
        attributes = null;
        text = null;
        String content = in.content();
        if (element == DOCUMENT && !content.isBlank()) throw in.error("Unexpected token");
        if (element != DOCUMENT && !content.isEmpty()) {
            text = content;
            return event = TEXT;
        }
        return event = in.accept("</") ? endTag() : in.accept("<") ? startTag() : END_DOCUMENT;
    }

    private int startTag() throws XmlPullParserException {
        String written = in.name();
        Map<String, String> values = new LinkedHashMap<>(), namespaces = new HashMap<>(element.namespaces);
        while (!(isEmptyTag = in.acceptToken("/>")) && !in.accept(">")) {
            String name = in.name();
            in.expect("=");
            String value = in.attributeValue();
            boolean isDeclaration = hasNamespaces && (name.equals("xmlns") || name.startsWith("xmlns:"));
            if (isDeclaration) namespaces.put(name.equals("xmlns") ? "" : name.substring("xmlns:".length()), value);
            else values.put(name, value);
        }
        element = new Element(written, name(written, namespaces, namespaces.get("")), namespaces, element,
                element.depth + 1);
        attributes = new ArrayList<>();
        for (var it : values.entrySet()) {
            attributes.add(new Attribute(name(it.getKey(), namespaces, ""), it.getValue()));
        }
        return START_TAG;
    }

    private Name name(String written, Map<String, String> namespaces, String otherwise) throws XmlPullParserException {
        int colon = hasNamespaces ? written.indexOf(':') : -1;
        if (colon < 0) return new Name(otherwise, null, written);
        String prefix = written.substring(0, colon);
        if (!namespaces.containsKey(prefix)) throw in.error("undefined prefix: " + prefix);
        return new Name(namespaces.get(prefix), prefix, written.substring(colon + 1));
    }

    private int endTag() throws XmlPullParserException {
        String written = in.name();
        in.expect(">");
        if (!written.equals(element.written)) throw in.error("expected: /" + element.written + " read: " + written);
        return END_TAG;
    }

    public int nextTag() throws XmlPullParserException {
        if (next() == TEXT && isWhitespace()) next();
        if (!isTag()) throw in.error("unexpected type");
        return event;
    }

    public String nextText() throws XmlPullParserException {
        if (event != START_TAG) throw in.error("precondition: START_TAG");
        String found = next() == TEXT ? text : "";
        if (event == TEXT) next();
        if (event != END_TAG) throw in.error("END_TAG expected");
        return found;
    }

    public void require(int type, String namespace, String name) throws XmlPullParserException {
        if (type != event || namespace != null && !namespace.equals(getNamespace())
                || name != null && !name.equals(getName())) {
            throw in.error("expected: " + TYPES[type] + " {" + namespace + "}" + name);
        }
    }

    private boolean isTag() { return event == START_TAG || event == END_TAG; }

    public int getEventType() { return event; }
    public int getDepth() { return element.depth; }
    public int getLineNumber() { return in.line(); }
    public int getColumnNumber() { return in.column(); }
    public String getPositionDescription() { return TYPES[event] + " @" + in.line() + ":" + in.column(); }
    public String getText() { return text; }
    public String getName() { return isTag() ? element.name.local : null; }
    public String getPrefix() { return isTag() ? element.name.prefix : null; }
    public String getNamespace() { return isTag() ? element.name.namespace : null; }
    public String getNamespace(String prefix) { return element.namespaces.get(prefix == null ? "" : prefix); }

    public boolean isWhitespace() throws XmlPullParserException {
        if (event != TEXT) throw in.error("Wrong event type");
        return text.trim().isEmpty();
    }

    public boolean isEmptyElementTag() throws XmlPullParserException {
        if (event != START_TAG) throw in.error("Wrong event type");
        return isEmptyTag;
    }

    public int getAttributeCount() { return attributes == null ? -1 : attributes.size(); }
    public String getAttributeName(int index) { return attributes.get(index).name.local; }
    public String getAttributePrefix(int index) { return attributes.get(index).name.prefix; }
    public String getAttributeNamespace(int index) { return attributes.get(index).name.namespace; }
    public String getAttributeValue(int index) { return attributes.get(index).value; }

    public String getAttributeValue(String namespace, String name) {
        for (Attribute it : attributes == null ? List.<Attribute>of() : attributes) {
            if (it.name.local.equals(name) && (namespace == null || namespace.equals(it.name.namespace))) {
                return it.value;
            }
        }
        return null;
    }
}
