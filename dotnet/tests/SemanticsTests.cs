using System.Text;
using Sysmlio;
using Sysmlio.Views;
using static Tests.Inputs;

namespace Tests;

internal static class SemanticsTests
{
    // part def Vehicle { part engine; }  part car : Vehicle;
    private const string Vehicle = """
        [{"@type": "PartDefinition", "@id": "v", "declaredName": "Vehicle", "ownedRelationship": [{"@id": "m"}]},
         {"@type": "FeatureMembership", "@id": "m", "ownedRelatedElement": [{"@id": "e"}]},
         {"@type": "PartUsage", "@id": "e", "declaredName": "engine"},
         {"@type": "PartUsage", "@id": "c", "declaredName": "car", "ownedRelationship": [{"@id": "t"}]},
         {"@type": "FeatureTyping", "@id": "t", "type": {"@id": "v"}}]
        """;

    public static void FeaturesAreInheritedByDefault()
    {
        using var model = FromJson(Vehicle);
        var inherited = ((PartUsage)model.Get("c")!).InheritedFeature;
        Check.True(inherited.Resolved().Single() == model.Get("e") && model.Find("car::engine") == model.Get("e"));
        Check.True(inherited.Any(feature => feature.LibraryName == "Parts::Part::start"));
    }

    public static void OnlyAnImpliedModelShowsWhatIsImplied()
    {
        using var plain = FromJson(Vehicle);
        using var implied = LoadImplied();
        Check.Equal((false, true), (plain.Implied, implied.Implied));
        Check.Equal(0, ((PartUsage)plain.Get("e")!).Type.Count);
        Check.Equal("Parts::Part", ((PartUsage)implied.Get("e")!).Type.Resolved().Single().QualifiedName);
        var subclassification = ((PartDefinition)implied.Get("v")!).OwnedSubclassification.Resolved().Single();
        Check.True(subclassification.IsImplied && implied.Get(subclassification.Id) == subclassification);
        Check.True(subclassification.Superclassifier?.Element == implied.Find("Parts::Part"));
        Check.True(implied.Count == 5 && plain.Diff(implied).IsEmpty);
    }

    public static void AnElementOfTheLibraryIsAlwaysTheSameObject()
    {
        using var model = FromJson(Vehicle);
        var mass = (AttributeUsage)Enumerable.Range(0, 64).AsParallel()
            .Select(_ => model.Find("ISQ::mass")!).Distinct().Single();
        Check.Equal("ISQBase::mass", mass.QualifiedName);
        Check.True(mass.Parent!.Children().Contains(mass) && mass.Properties().Count > 0);
    }

    public static void AFullExportHasImpliedRelationships()
    {
        using var model = FromJson(Vehicle);
        using var full = Model.Load(Written(model, new() { Properties = PropertySet.Full }));
        var subclassification = full.All<Subclassification>().Single();
        Check.True(subclassification.IsImplied);
        Check.Equal("Parts::Part", subclassification.Superclassifier?.LibraryName);
    }

    private static Model LoadImplied() => Model.Load(Encoding.UTF8.GetBytes(Vehicle), new() { Implied = true });
}
