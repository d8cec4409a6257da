using Sysmlio;
using Sysmlio.Views;

namespace Tests;

internal static class EditingTests
{
    public static void ElementsHaveUsersAndDiagrams()
    {
        using var model = Model.Load("examples/drone.sysml");
        Check.Sequence(["part rotors : Rotor [4]"], model.Lookup("Rotor").UsedBy().Select(user => user.Label));
        Check.Equal("states", model.Lookup("FlightModes").Diagram().GetProperty("kind").GetString());
        var parts = model.Report(ReportKind.Parts, new() { Root = "drone" });
        Check.Equal(model.Lookup("drone").IdText, parts.Links[0]["path"][0]);
        Check.True(parts.Csv.StartsWith("path,type,quantity\ndrone,Drone,1\n", StringComparison.Ordinal));
    }

    public static void FeaturesHaveValuesAndModelsHaveReports()
    {
        using var model = Model.Load("examples/drone.sysml");
        Check.Equal<object?>(2.14, model.Eval("longRangeDrone.mass").Value);
        Check.Equal("`mass` has no value", model.Lookup("Component::mass").Eval().Reason);
        Check.Equal(new Bounds { Lower = 1 }, model.Lookup("route").Bounds());
        Check.Sequence(["mass", "images"], model.Lookup("Camera").Features().Select(feature => feature.Name));
        var gap = model.Report(ReportKind.Requirements, new() { Unsatisfied = true }).Rows.Single();
        Check.Equal<object?>("R3", gap["id"]);
        Check.Equal(0, ((object?[])gap["satisfiedBy"]!).Length);
        var row = model.Table("PartUsage", ["type.name", "upper"], start: 2, count: 1).Rows[0];
        Check.Equal(("Rotor", 4L), (((string[])row[0]!)[0], (long)row[1]!));
        Check.Throws<UnknownNameException>(() => model.Report(ReportKind.Parts, new() { Sum = ["mas"] }));
    }

    public static void ElementsAreBuiltChangedAndRemoved()
    {
        using var model = Model.Load("package P;"u8.ToArray());
        var wheel = model.AddMember<PartDefinition>(model.Lookup("P"));
        model.Set(wheel, "declaredName", "Wheel");
        var spare = model.AddMember<PartUsage>(wheel, new Dictionary<string, object?> { ["declaredName"] = "spare" });
        model.Set(model.AddRelationship<FeatureTyping>(spare), "type", wheel);
        model.Set(spare, "direction", FeatureDirectionKind.Inout);
        model.Append(spare, "aliasIds", "x");
        Check.Equal(("inout part spare : Wheel", "x"), (spare.Label, spare.AliasIds[0]));
        Check.Equal(model.All<Element>().Count, model.Count);
        Check.True(model.Get(model.Create<Package>(id: "mine").Id) == model.Get("mine"));

        var count = model.Count;
        var error = Check.Throws<ReadException>(() => model.AddText(wheel, "part a;\npart b :;"));
        Check.Equal((2L, count), (error.Line, model.Count));
        Check.Equal(3, model.Remove(spare));
        Check.Throws<ArgumentException>(() => spare.Label);
        using var other = Model.Load("package P;"u8.ToArray());
        Check.Throws<ArgumentException>(() => other.Remove(wheel));
    }

    public static void ThreadsReadWhileAnotherEdits()
    {
        using var model = Model.Load("examples/drone.sysml");
        var mass = model.Lookup("Battery::mass");
        Parallel.For(0, 200, round =>
        {
            model.SetValue(mass, round % 2 == 0 ? 1 : 0.5f);
            Check.True(model.Eval("drone.mass").Value is 2.04 or 1.54);
        });
    }
}
