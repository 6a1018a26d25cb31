package org.brokercast.app.render;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.xml.XmlMapper;
import com.fasterxml.jackson.dataformat.xml.annotation.JacksonXmlProperty;
import com.fasterxml.jackson.dataformat.xml.annotation.JacksonXmlRootElement;
import com.fasterxml.jackson.dataformat.xml.annotation.JacksonXmlText;
import com.fasterxml.jackson.dataformat.xml.ser.ToXmlGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** A report's rulings as JUnit XML. One that is undecided or obstructed is an error, and so is work that did not end. */
public final class JunitXml {
    /** XML 1.0 cannot hold these characters, not even escaped. */
    private static final Pattern FORBIDDEN =
            Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

    private JunitXml() {}

    @JacksonXmlRootElement(localName = "testsuite")
    record Suite(
            @JacksonXmlProperty(isAttribute = true) String name,
            @JacksonXmlProperty(isAttribute = true) int tests,
            @JacksonXmlProperty(isAttribute = true) long failures,
            @JacksonXmlProperty(isAttribute = true) long errors,
            List<TestCase> testcase) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record TestCase(
            @JacksonXmlProperty(isAttribute = true) String classname,
            @JacksonXmlProperty(isAttribute = true) String name,
            @JacksonXmlProperty(isAttribute = true) String time,
            @Nullable Problem failure,
            @Nullable Problem error,
            @Nullable Problem skipped) {}

    record Problem(
            @JacksonXmlProperty(isAttribute = true) String message,
            @JacksonXmlText String text) {}

    public static String of(Report report) {
        List<Ruling> rulings = new ArrayList<>(report.rulings());
        if (report.ending() != Report.Ending.WHOLE) {
            rulings.add(new Ruling(
                    "brokercast",
                    "runs to its end",
                    Ruling.Status.OBSTRUCTED,
                    report.ending() == Report.Ending.INTERRUPTED
                            ? "It was interrupted."
                            : report.answer().answer(),
                    0));
        }
        if (rulings.isEmpty()) {
            // Jenkins fails a build on a suite without any test.
            rulings.add(
                    new Ruling("brokercast", "requirements", Ruling.Status.SKIPPED, "skipped: nothing was tested", 0));
        }
        List<TestCase> cases = rulings.stream().map(JunitXml::testCase).toList();
        try {
            return XmlMapper.builder()
                    .defaultUseWrapper(false)
                    .enable(ToXmlGenerator.Feature.WRITE_XML_DECLARATION)
                    .build()
                    .writerWithDefaultPrettyPrinter()
                    .writeValueAsString(new Suite(
                            "brokercast",
                            cases.size(),
                            cases.stream().filter(each -> each.failure != null).count(),
                            cases.stream().filter(each -> each.error != null).count(),
                            cases));
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    private static TestCase testCase(Ruling ruling) {
        String detail = allowed(ruling.detail());
        Problem problem = new Problem(detail.lines().findFirst().orElse(""), detail);
        Ruling.Status status = ruling.status();
        return new TestCase(
                allowed(ruling.subject()),
                allowed(ruling.demand()),
                Units.format("%.1f", ruling.seconds()),
                status == Ruling.Status.FAILS ? problem : null,
                status == Ruling.Status.UNDECIDED || status == Ruling.Status.OBSTRUCTED ? problem : null,
                status == Ruling.Status.SKIPPED ? problem : null);
    }

    private static String allowed(String text) {
        return FORBIDDEN.matcher(text).replaceAll("");
    }
}
