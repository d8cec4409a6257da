namespace Tests;

internal static partial class ManualTests
{
    /// <summary>
    /// The generated half of this class has each example of docs/dotnet.md, with the output that follows it there.
    /// </summary>
    public static async Task EachExamplePrintsWhatTheManualSays()
    {
        var (console, checkout) = (Console.Out, Environment.CurrentDirectory);
        var folder = Directory.CreateTempSubdirectory();
        folder.CreateSubdirectory("examples");
        foreach (var example in Directory.GetFiles("examples", "drone.*"))
        {
            File.Copy(example, Path.Combine(folder.FullName, example));
        }
        Environment.CurrentDirectory = folder.FullName;
        try
        {
            Check.True(Examples.Length > 0);
            foreach (var (run, expected) in Examples)
            {
                using var output = new StringWriter { NewLine = "\n" };
                Console.SetOut(output);
                await run();
                Check.Equal(expected, output.ToString());
            }
        }
        finally
        {
            Console.SetOut(console);
            Environment.CurrentDirectory = checkout;
            folder.Delete(recursive: true);
        }
    }
}
