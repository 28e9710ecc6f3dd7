import com.github.javaparser.JavaParser;
import com.github.javaparser.ParserConfiguration;
import java.nio.file.Path;

/** Parses the named files, and does nothing else. */
public class ParseOnly {
    public static void main(String[] files) throws Exception {
        var parser = new JavaParser(new ParserConfiguration().setLanguageLevel(ParserConfiguration.LanguageLevel.JAVA_21));
        for (String file : files) parser.parse(Path.of(file));
    }
}
