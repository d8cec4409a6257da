package P {
    private import ScalarValues::*;
    attribute a;
    attribute b;
    attribute c {
        attribute d {
            attribute e;
        }
    }

    calc def F {
        in x;
        in y;
        return r;
    }

    part def T {
        attribute u;
        attribute w;
    }

    attribute e1 = a + 1;
    attribute e2 = a and b;
    attribute e3 = if a ? b else c;
    attribute e4 = c.d.e;
    attribute e5 = F(1, 2);
    attribute e6 = F(x = 1);
    attribute e7 = new T(1);
    attribute e8 = new T(u = 1);
    attribute e9 = a istype T;
    attribute e10 = a as T;
    attribute e11 = @T;
    attribute e12 = a meta T;
    attribute e13 = a @@ T;
    attribute e14 = all T;
    attribute e15 = a#(1);
    attribute e16 = 1 [a];
    attribute e17 = (1, 2, 3);
    attribute e18 = a.{ in z; z };
    attribute e19 = a.?{ in z; z };
    attribute e20 = a->F { in z; z };
    attribute e21 = a->F F;
    attribute e22 = a->F(1);
    attribute e23 = a.metadata;
    attribute e24 = null;
    attribute e25 = -1500.0;
    attribute e26 = "x\n\"y";
    attribute e27 = c.d(1);
    attribute e28 = as T;
    attribute e29 = c.d#(1).e;
    attribute e30 = (c.d).e;
    attribute e31 = { 1 };
    attribute e32 [a..*] ordered nonunique : Real;
    attribute e33 = a#(1, 2);
    attribute e34 = a ?? b;
    attribute e35 = a & b;
}
