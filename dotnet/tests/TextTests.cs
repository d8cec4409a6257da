using System.Text;
using Sysmlio;
using static Tests.Inputs;

namespace Tests;

internal static class TextTests
{
    public static void TextLoadsAndIsWrittenAsAFolder()
    {
        var folder = Directory.CreateTempSubdirectory();
        using var model = Model.Load("examples/drone.sysml");
        Check.Equal(1390, model.Count);
        Check.Equal("part rotors : Rotor [4];\n", model.Lookup("rotors").ToText());
        Check.Equal(0, model.SaveFolder(folder.FullName).Count);
        using var copy = Model.Load(folder.FullName);
        folder.Delete(recursive: true);
        Check.True(model.Diff(copy).IsEmpty);
    }

    public static void WritingTextReportsItsLosses()
    {
        using var model = Model.Load(Drone);
        var options = new WriteOptions { Format = ModelFormat.SysML };
        Check.True(Encoding.UTF8.GetString(Written(model, options)).StartsWith("package", StringComparison.Ordinal));
        var loss = model.Losses(options)[0];
        Check.Equal(("lost-id", 0), (loss.Code, loss.Places.Count));
    }

    public static void ErrorsAndFindingsNameTheirFileAndPlace()
    {
        var error = Check.Throws<ReadException>(() => Model.Load([Named("\nclass C;", "a.sysml"), Drone]));
        Check.True(error is { Input: "a.sysml", Line: 2 });
        var unnamed = Check.Throws<ReadException>(() => Model.Load([Named("part :;", null), Drone]));
        Check.True(unnamed.Input is null);

        using var model = Model.Load(Named("part def Rotor; part a : Rotr;", "b.sysml"));
        var place = model.Check().Findings[0].Places.Single();
        Check.True(place is { Input: "b.sysml", Line: 1, Column: 26, Text: "Rotr", Suggestion: "Rotor" });
    }

    public static void ACheckRunsTheRulesOnRequest()
    {
        using var model = Model.Load(Named("part def A {\n  part x;\n  part x;\n  part y : Gone;\n}", "a.sysml"));
        var options = new CheckOptions { Rules = true, Allow = ["unresolved-name"] };
        var report = model.Check(options);
        var finding = report.Findings.Single();
        Check.Equal("validateNamespaceDistinguishibility", finding.Code);
        Check.True(finding.Occurrences[1] is { Name: "A::x", Place: { Input: "a.sysml", Line: 3, Text: "part x;" } });
        Check.True(report.NotChecked > 0 && report.Unchecked[0].Severity == Severity.Note);
        Check.Equal(2, model.CheckAsSarif(options).GetProperty("runs")[0].GetProperty("results").GetArrayLength());
        Check.Throws<UnknownNameException>(() => model.Check(new() { Allow = ["unresolved-nam"] }));
    }

    private static ModelSource Named(string text, string? name) =>
        ModelSource.FromBytes(Encoding.UTF8.GetBytes(text), name);
}
