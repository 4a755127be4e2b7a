import java.beans.*;
import java.io.*;
import java.lang.management.*;
import java.nio.file.*;
import java.security.*;
import java.util.*;
import java.util.prefs.Preferences;
import javax.naming.ldap.LdapName;
import javax.tools.ToolProvider;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.*;
import javax.xml.xpath.XPathFactory;

/** The JDK's modules that are plain Java. */
public class OtherModules {
    public static class Bean {
        private int size;

        public int getSize() { return size; }
        public void setSize(int size) { this.size = size; }
    }

    public static void main(String[] args) throws Exception {
        String xml = "<a><b>1</b><b>2</b></a>";
        var document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(
                new ByteArrayInputStream(xml.getBytes()));
        System.out.println(XPathFactory.newInstance().newXPath().evaluate("sum(//b)", document));
        String sheet = "<x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'>"
                + "<x:template match='b'><i><x:value-of select='. * 2'/></i></x:template></x:stylesheet>";
        TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(sheet)))
                .transform(new StreamSource(new StringReader(xml)), new StreamResult(System.out));

        Bean bean = new Bean();
        new Statement(bean, "setSize", new Object[] {3}).execute();
        System.out.println(bean.getSize() + " "
                + Introspector.getBeanInfo(Bean.class, Object.class).getPropertyDescriptors()[0].getName());
        System.out.println(new java.awt.Rectangle(1, 2, 3, 4).contains(2, 3) + " "
                + new LdapName("cn=a,o=b").getRdns());
        System.out.println(new javax.script.ScriptEngineManager().getEngineByName("none") + " "
                + java.sql.Date.class.getModule());

        Path folder = Files.createTempDirectory("modules");
        System.setProperty("java.util.prefs.userRoot", folder.toString());
        java.util.logging.Logger.getLogger("java.util.prefs").setLevel(java.util.logging.Level.OFF);
        Preferences.userRoot().node("test").putInt("answer", 42);
        Preferences.userRoot().flush();
        System.out.println(Files.readString(folder.resolve(".java/.userPrefs/test/prefs.xml")).contains("42"));

        System.out.println((ManagementFactory.getRuntimeMXBean().getUptime() >= 0) + " "
                + (ManagementFactory.getThreadMXBean().getThreadCount() > 0)
                + " " + (ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() > 0));

        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        System.out.println(signature.verify(signed));

        Path source = Files.writeString(folder.resolve("Made.java"),
                "public class Made { public String toString() { return \"made \" + 6 * 7; } }");
        System.out.println(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()));
        try (var loader = new java.net.URLClassLoader(new java.net.URL[] {folder.toUri().toURL()})) {
            System.out.println(loader.loadClass("Made").getConstructor().newInstance());
        }
    }
}
