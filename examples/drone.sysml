package SurveyDrone {
    doc /* A quadcopter that photographs fields along a planned route. */

    package Definitions {
        public import ScalarValues::*;
        public import SI::*;

        attribute def Waypoint {
            attribute north : LengthValue;
            attribute east : LengthValue;
            attribute height : LengthValue;
        }
        enum def Fault {
            lowBattery;
            linkLost;
        }

        item def Power {
            attribute voltage : ElectricPotentialDifferenceValue;
        }
        item def Throttle;
        item def Image;
        item def Launch;
        item def Touchdown;
        item def Alarm {
            attribute fault : Fault;
        }

        port def PowerPort {
            out item power : Power;
        }
        port def ThrottlePort {
            out item throttle : Throttle;
        }
        port def ImagePort {
            out item image : Image;
        }
        interface def PowerCable {
            end supplier : PowerPort;
            end consumer : ~PowerPort;
            flow of Power from supplier.power to consumer.power;
        }
    }

    package Components {
        private import Definitions::*;

        abstract part def Component {
            attribute mass :> ISQ::mass;
        }
        part def Airframe :> Component {
            attribute :>> mass = 0.41 [kg];
        }
        part def Battery :> Component {
            attribute :>> mass default 0.62 [kg];
            attribute capacity : EnergyValue default 320000 [J];
            attribute charge : Real := 1.0;
            port output : PowerPort;
        }
        part def Rotor :> Component {
            doc /* A motor with its speed controller and its propeller. */
            attribute :>> mass = 0.085 [kg];
            attribute maxThrust : ForceValue = 11.5 [N];
            port supply : ~PowerPort;
            port control : ~ThrottlePort;
        }
        part def FlightController :> Component {
            attribute :>> mass = 0.06 [kg];
            port supply : ~PowerPort;
            port motors : ThrottlePort;
            port images : ~ImagePort;
        }
        part def Camera :> Component {
            attribute :>> mass = 0.23 [kg];
            port images : ImagePort;
        }
        part def Gimbal :> Component;
    }

    package Behavior {
        private import Definitions::*;

        action def FlyTo {
            in destination : Waypoint;
        }
        action def Photograph {
            out image : Image;
        }
        action def Store {
            in image : Image;
        }

        action def Survey {
            in route : Waypoint [1..*] ordered;
            in charge : Real;

            first start;
            then action takeOff;
            then merge nextLeg;
            then action fly : FlyTo;
            then action photograph : Photograph;
            then action store : Store;
            then decide checkCharge;
                if charge > 0.25 then nextLeg;
                else land;
            action land;
            then done;

            flow photograph.image to store.image;
        }

        state def FlightModes {
            in charge : Real;

            entry;
            then grounded;

            state grounded;
            state surveying {
                entry action armMotors;
                do action survey : Survey;
                exit action stowCamera;
            }
            state returning {
                do action flyHome : FlyTo;
            }

            transition launch
                first grounded
                accept Launch
                if charge >= 0.9
                then surveying;
            transition abort
                first surveying
                accept alarm : Alarm
                do action warnPilot
                then returning;
            transition timeOut
                first surveying
                accept after 25 [min]
                then returning;
            transition landed
                first returning
                accept Touchdown
                then grounded;
        }
    }

    package Design {
        private import Definitions::*;
        private import Components::*;
        private import NumericalFunctions::sum;

        part def Drone :> Component {
            attribute :>> mass = airframe.mass + battery.mass + sum(rotors.mass) + controller.mass + camera.mass;
            attribute hoverPower : PowerValue = 190 [W];
            attribute endurance : DurationValue = battery.capacity / hoverPower;

            part airframe : Airframe;
            part battery : Battery;
            part rotors : Rotor [4];
            part controller : FlightController;
            part camera : Camera;

            interface avionicsFeed : PowerCable connect battery.output to controller.supply;
            interface motorFeed : PowerCable connect battery.output to rotors.supply;
            flow of Throttle from controller.motors.throttle to rotors.control.throttle;
            flow of Image from camera.images.image to controller.images.image;

            exhibit state modes : Behavior::FlightModes {
                in :>> charge = battery.charge;
            }
            assert constraint canClimb {
                sum(rotors.maxThrust) >= 2 * mass * 9.81 [m / s ^ 2]
            }
        }

        part drone : Drone;
        part longRangeDrone : Drone {
            doc /* Its larger battery makes it too heavy for the light class. */
            part :>> battery {
                attribute :>> mass = 1.1 [kg];
                attribute :>> capacity = 570000 [J];
            }
        }

        satisfy Requirements::takeOffMass by drone;
        satisfy Requirements::flightTime by drone;
        satisfy Requirements::flightTime by longRangeDrone;
        not satisfy Requirements::takeOffMass by longRangeDrone;
    }

    package Requirements {
        private import Definitions::*;
        private import Design::Drone;

        requirement def MassLimit {
            doc /* The mass at take-off shall not exceed the limit. */
            subject vehicle : Drone;
            attribute limit :> ISQ::mass;
            require constraint { vehicle.mass <= limit }
        }

        requirement <R1> takeOffMass : MassLimit {
            attribute :>> limit = 2 [kg];
        }
        requirement <R2> flightTime {
            doc /* On a full battery, the drone shall hover for 25 minutes. */
            subject vehicle : Drone;
            assume constraint { vehicle.battery.charge == 1.0 }
            require constraint { vehicle.endurance >= 1500 [s] }
        }
        requirement <R3> returnOnLinkLoss {
            doc /* The drone shall fly home by itself when the radio link is lost. */
            subject vehicle : Drone;
        }
    }

    package Verification {
        private import Definitions::*;
        private import VerificationCases::*;

        verification def Weighing {
            subject vehicle : Design::Drone;
            objective {
                verify Requirements::takeOffMass;
            }
            @VerificationMethod {
                kind = VerificationMethodKind::test;
            }

            action weigh {
                out reading :> ISQ::mass;
            }
            return verdict : VerdictKind = PassIf(weigh.reading <= 2 [kg]);
        }

        verification weighDrone : Weighing {
            subject :>> vehicle = Design::drone;
        }
    }
}
