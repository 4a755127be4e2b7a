package jdk.internal.core.android.crypto;

import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.util.List;

/** A provider of Android, whose services are listed as words: a name, and its aliases after commas. */
final class TableProvider extends Provider {
    /** Makes the implementation of an algorithm. */
    interface Maker {
        Object make(String algorithm) throws GeneralSecurityException;
    }

    TableProvider(String name, String version, String description) { super(name, version, description); }

    /** Algorithms that the JDK has by the same names. */
    TableProvider jdk(String type, String names) { return own(type, names, null); }

    TableProvider lacking(String type, String names) {
        return own(type, names, algorithm -> { throw JdkServices.gap("the " + type + " " + algorithm); });
    }

    TableProvider own(String type, String names, Maker maker) {
        for (String word : names.split(" ")) {
            List<String> all = List.of(word.split(","));
            putService(new Entry(this, type, all.get(0), all.subList(1, all.size()), maker));
        }
        return this;
    }

    /** The JDK knows which algorithm an object identifier stands for. */
    @Override
    public Service getService(String type, String algorithm) {
        Service named = super.getService(type, algorithm);
        if (named != null || algorithm.indexOf('.') == algorithm.lastIndexOf('.')) return named;
        Service identified = JdkServices.providers.getService(type, algorithm);
        return identified == null ? null : super.getService(type, identified.getAlgorithm());
    }

    static Object ofJdk(String type, String algorithm, Object parameter) throws NoSuchAlgorithmException {
        Service service = JdkServices.providers.getService(type, algorithm);
        if (service == null) throw JdkServices.gap("the " + type + " " + algorithm);
        return service.newInstance(parameter);
    }

    private static final class Entry extends Service {
        private final Maker maker;

        Entry(Provider provider, String type, String algorithm, List<String> aliases, Maker maker) {
            super(provider, type, algorithm, Entry.class.getName(), aliases, null);
            this.maker = maker;
        }

        @Override
        public Object newInstance(Object parameter) throws NoSuchAlgorithmException {
            try {
                return maker != null ? maker.make(getAlgorithm()) : ofJdk(getType(), getAlgorithm(), parameter);
            } catch (GeneralSecurityException failure) {
                throw failure instanceof NoSuchAlgorithmException missing ? missing
                        : new NoSuchAlgorithmException(failure);
            }
        }
    }
}
