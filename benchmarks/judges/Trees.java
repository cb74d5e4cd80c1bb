import com.sun.source.util.JavacTask;
import java.io.File;
import java.util.HashSet;
import javax.tools.*;

/** Prints each file of a folder that javac parses, with a digest of its tree. */
class Trees {
    public static void main(String[] arguments) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var problems = new DiagnosticCollector<JavaFileObject>();
        var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjects(new File(arguments[0]).listFiles());
        var options = java.util.List.of("-Xmaxerrs", "1000000");
        var units = ((JavacTask) compiler.getTask(null, null, problems, options, null, files)).parse();
        var rejected = new HashSet<String>();
        problems.getDiagnostics().forEach(problem -> rejected.add(problem.getSource().getName()));
        for (var unit : units) {
            var name = unit.getSourceFile().getName();
            var text = unit.toString().replaceAll("(?s)/\\*\\*.*?\\*/", "").replaceAll("(?m)^\\s*;?\\s*", "");
            if (!rejected.contains(name)) System.out.println(new File(name).getName() + " " + text.hashCode());
        }
    }
}
